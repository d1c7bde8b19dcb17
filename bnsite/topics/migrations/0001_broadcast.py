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
            name="Topics",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("language", models.CharField(max_length=8)),
                ("name", models.CharField(max_length=255)),
                ("examples", models.FileField(upload_to=bnsite.core.storage.stored_name)),
                ("counts", models.JSONField()),
                ("model", models.BinaryField(null=True)),
                ("accuracy", models.FloatField(null=True)),
                (
                    "collection",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="topics",
                        to="archive.collection",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("collection", "language"), name="one_set_of_topics"
                    )
                ],
            },
        ),
    ]
