"""The tables of format 1, under the name that its databases and backups record."""

import django.db.models.deletion
from django.db import migrations, models

import bnsite.core.storage


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("archive", "0005_broadcast"),
    ]

    operations = [
        migrations.CreateModel(
            name="Text",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("removed", models.DateTimeField(editable=False, null=True)),
                ("language", models.CharField(max_length=8)),
                ("name", models.CharField(max_length=255)),
                ("file", models.FileField(upload_to=bnsite.core.storage.stored_name)),
                ("size", models.BigIntegerField()),
                ("is_arpa", models.BooleanField(default=False)),
                ("characters", models.BigIntegerField(default=0)),
                ("fault", models.TextField(blank=True)),
                ("are_articles_read", models.BooleanField(default=False)),
                ("uploaded", models.DateTimeField(auto_now_add=True)),
                (
                    "collection",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="texts",
                        to="archive.collection",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="TrainedModel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("language", models.CharField(max_length=8)),
                ("file", models.FileField(upload_to=bnsite.core.storage.stored_name)),
                ("inputs", models.CharField(blank=True, max_length=64)),
                ("facts", models.JSONField()),
                ("report", models.JSONField()),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "collection",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="archive.collection",
                    ),
                ),
            ],
        ),
    ]
