from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("archive", "0015_playable_copies"),
    ]

    operations = [
        migrations.AddField(
            model_name="collection",
            name="quality",
            field=models.CharField(
                choices=[("fast", "Fast"), ("balanced", "Balanced"), ("best", "Best")],
                default="fast",
                max_length=10,
            ),
        ),
    ]
