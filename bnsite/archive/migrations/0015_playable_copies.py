from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("archive", "0014_details_by_source"),
    ]

    operations = [
        migrations.AddField(
            model_name="recording",
            name="playable_size",
            field=models.BigIntegerField(null=True),
        ),
    ]
