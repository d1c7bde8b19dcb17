import django.core.serializers.json
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import bnsite.core.storage


class Migration(migrations.Migration):
    dependencies = [("archive", "0006_tracks_and_languages"), ("pipeline", "0009_hand_over_tables")]
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Expected",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
                            ),
                        ),
                        ("name", models.CharField(max_length=1000)),
                        ("stem", models.CharField(db_index=True, max_length=255)),
                        (
                            "details",
                            models.JSONField(
                                encoder=django.core.serializers.json.DjangoJSONEncoder
                            ),
                        ),
                        (
                            "collection",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="archive.collection",
                            ),
                        ),
                    ],
                ),
                migrations.CreateModel(
                    name="Sheet",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
                            ),
                        ),
                        ("name", models.CharField(max_length=1000)),
                        ("rows", models.JSONField()),
                        (
                            "collection",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="sheets",
                                to="archive.collection",
                            ),
                        ),
                    ],
                ),
                migrations.CreateModel(
                    name="Upload",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
                            ),
                        ),
                        ("name", models.CharField(max_length=1000)),
                        ("size", models.BigIntegerField()),
                        ("stamp", models.CharField(blank=True, max_length=100)),
                        ("received", models.BigIntegerField(default=0)),
                        ("is_backfill", models.BooleanField(default=False)),
                        (
                            "state",
                            models.CharField(
                                choices=[
                                    ("receiving", "Receiving"),
                                    ("received", "Received"),
                                    ("added", "Added"),
                                    ("duplicate", "Duplicate"),
                                    ("refused", "Refused"),
                                ],
                                default="receiving",
                                max_length=10,
                            ),
                        ),
                        ("message", models.TextField(blank=True)),
                        ("is_dismissed", models.BooleanField(default=False)),
                        ("changed", models.DateTimeField(auto_now=True)),
                        (
                            "collection",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="uploads",
                                to="archive.collection",
                            ),
                        ),
                        (
                            "recording",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.SET_NULL,
                                related_name="+",
                                to="archive.recording",
                            ),
                        ),
                    ],
                    options={
                        "ordering": ["-pk"],
                    },
                ),
                migrations.CreateModel(
                    name="Slice",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
                            ),
                        ),
                        ("offset", models.BigIntegerField()),
                        ("file", models.FileField(upload_to=bnsite.core.storage.stored_name)),
                        (
                            "upload",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="slices",
                                to="ingest.upload",
                            ),
                        ),
                    ],
                    options={
                        "ordering": ["offset"],
                    },
                ),
                migrations.AddIndex(
                    model_name="upload",
                    index=models.Index(
                        fields=["state", "collection"], name="pipeline_up_state_24af4c_idx"
                    ),
                ),
            ]
        ),
    ]
