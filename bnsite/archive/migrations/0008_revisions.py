import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("archive", "0007_one_home_each"),
    ]

    operations = [
        migrations.AddField(
            model_name="loggedchange",
            name="created",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.AddField(
            model_name="recording",
            name="file_flaw",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="recording",
            name="revised",
            field=models.DateTimeField(db_index=True, default=django.utils.timezone.now),
        ),
        migrations.AddField(
            model_name="recording",
            name="revision",
            field=models.IntegerField(default=0),
        ),
        migrations.AddField(
            model_name="story",
            name="digest",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AddField(
            model_name="story",
            name="revision",
            field=models.IntegerField(default=0),
        ),
        migrations.AlterField(
            model_name="audiolabels",
            name="recording",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                primary_key=True,
                related_name="audio_labels",
                serialize=False,
                to="archive.recording",
            ),
        ),
        migrations.CreateModel(
            name="Derivation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=20)),
                ("revision", models.IntegerField()),
                ("basis", models.CharField(blank=True, max_length=64)),
                (
                    "recording",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="archive.recording",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("recording", "kind"), name="one_derivation_a_kind"
                    )
                ],
            },
        ),
    ]
