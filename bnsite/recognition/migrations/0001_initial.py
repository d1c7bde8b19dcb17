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
                    name="KeptPass",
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
                        ("key", models.CharField(max_length=100)),
                        ("part", models.IntegerField(default=0)),
                        ("is_last", models.BooleanField(default=False)),
                        ("seconds", models.FloatField(null=True)),
                        ("file", models.FileField(upload_to=bnsite.core.storage.stored_name)),
                        ("size", models.BigIntegerField()),
                        (
                            "used",
                            models.DateTimeField(db_index=True, default=django.utils.timezone.now),
                        ),
                        (
                            "recording",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="archive.recording",
                            ),
                        ),
                    ],
                    options={
                        "constraints": [
                            models.UniqueConstraint(
                                fields=("recording", "key", "part"), name="one_of_each_part"
                            )
                        ],
                    },
                )
            ]
        ),
    ]
