import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("archive", "0017_retranscriptions"),
        ("pipeline", "0012_playable_copies"),
    ]

    operations = [
        migrations.AddField(
            model_name="job",
            name="retranscription",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="jobs",
                to="archive.retranscription",
            ),
        ),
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
                    ("film", "Playable copy"),
                    ("rescore", "Rescoring"),
                    ("models", "Model check"),
                    ("retranscribe", "Best transcription"),
                    ("estimate", "Error estimates"),
                ],
                max_length=20,
            ),
        ),
    ]
