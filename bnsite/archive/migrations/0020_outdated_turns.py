from django.db import migrations, models


def mark_as_outdated(apps, schema_editor):  # type: ignore[no-untyped-def]
    apps.get_model("archive", "AudioLabels").objects.update(is_outdated=True)


class Migration(migrations.Migration):
    dependencies = [("archive", "0019_rough_estimates")]

    operations = [
        migrations.AddField("audiolabels", "is_outdated", models.BooleanField(default=False)),
        migrations.RunPython(mark_as_outdated, migrations.RunPython.noop),
    ]
