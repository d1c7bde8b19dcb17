from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("pipeline", "0011_checkpoints"),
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
                    ("film", "Playable copy"),
                    ("rescore", "Rescoring"),
                    ("models", "Model check"),
                ],
                max_length=20,
            ),
        ),
    ]
