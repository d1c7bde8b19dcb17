import django.core.serializers.json
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("archive", "0006_tracks_and_languages"),
        ("pipeline", "0009_hand_over_tables"),
        ("search", "0003_embeddings"),
    ]
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="ModelRevision",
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
                migrations.CreateModel(
                    name="LoggedChange",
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
                        ("recording", models.BigIntegerField()),
                    ],
                ),
            ]
        ),
        migrations.RenameModel("Listening", "AudioLabels"),
        migrations.RenameField("transcript", "rivals", "alternatives"),
        migrations.RenameField("segmentation", "openings", "boundaries"),
        migrations.RenameField("storyedit", "openings", "boundaries"),
    ]
