import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("language_models", "0004_broadcast"),
    ]

    operations = [
        migrations.CreateModel(
            name="Article",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.IntegerField()),
                ("title", models.CharField(max_length=255)),
                ("date", models.DateField(null=True)),
                ("text", models.TextField()),
                ("vector", models.BinaryField()),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="articles",
                        to="language_models.text",
                    ),
                ),
            ],
            options={
                "ordering": ["-source_id", "-number"],
                "constraints": [
                    models.UniqueConstraint(fields=("source", "number"), name="one_article_a_place")
                ],
            },
        ),
    ]
