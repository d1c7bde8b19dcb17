import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("archive", "0005_broadcast"),
        ("pipeline", "0006_broadcast"),
    ]

    operations = [
        migrations.AlterField(
            model_name="job",
            name="kind",
            field=models.CharField(
                choices=[
                    ("unpack", "Intake"),
                    ("train", "Training"),
                    ("transcribe", "Transcription"),
                    ("embed", "Search by meaning"),
                    ("repeats", "Repeats"),
                    ("voices", "Voices"),
                    ("topics", "Topics"),
                    ("articles", "Articles"),
                    ("name", "Names"),
                    ("tune", "Tuning"),
                    ("compare", "Comparison"),
                    ("film", "Playable video"),
                    ("rescore", "Rescoring"),
                    ("models", "Model check"),
                ],
                max_length=20,
            ),
        ),
        migrations.CreateModel(
            name="ModelRevision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("model", models.CharField(max_length=500)),
                ("revision", models.CharField(max_length=40)),
                (
                    "collection",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="model_revisions",
                        to="archive.collection",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("collection", "model"), name="one_revision_a_model"
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("collection", None)),
                        fields=("model",),
                        name="one_shared_revision_a_model",
                    ),
                ],
            },
        ),
    ]
