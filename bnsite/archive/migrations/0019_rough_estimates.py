from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("archive", "0018_introductions"),
    ]

    operations = [
        migrations.AddField(
            model_name="recording",
            name="is_estimate_rough",
            field=models.BooleanField(default=False),
        ),
    ]
