from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("language_models", "0004_broadcast"),
    ]

    operations = [
        migrations.AddField(
            model_name="trainedmodel",
            name="learnt_from",
            field=models.JSONField(null=True),
        ),
    ]
