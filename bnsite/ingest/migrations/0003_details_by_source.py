import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("archive", "0014_details_by_source"),
        ("ingest", "0002_index_name"),
    ]

    operations = [
        migrations.AddField(
            model_name="expected",
            name="recording",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="archive.recording",
            ),
        ),
        migrations.AddField(
            model_name="expected",
            name="sheet",
            field=models.CharField(blank=True, default="", max_length=64),
        ),
        migrations.AddField(
            model_name="upload",
            name="comes_with",
            field=models.CharField(blank=True, default="", max_length=1000),
        ),
        migrations.AddField(
            model_name="upload",
            name="script",
            field=models.JSONField(null=True),
        ),
        migrations.AlterField(
            model_name="upload",
            name="state",
            field=models.CharField(
                choices=[
                    ("receiving", "Receiving"),
                    ("received", "Received"),
                    ("waiting", "Waiting"),
                    ("added", "Added"),
                    ("duplicate", "Duplicate"),
                    ("refused", "Refused"),
                ],
                default="receiving",
                max_length=10,
            ),
        ),
    ]
