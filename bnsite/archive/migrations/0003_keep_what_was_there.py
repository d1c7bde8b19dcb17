from django.db import migrations
from django.db.models import F


def keep(apps, schema_editor):  # type: ignore[no-untyped-def]
    # Before collections had audiences, everyone saw them all.
    apps.get_model("archive", "Collection").objects.update(audience="everyone")
    transcribed = apps.get_model("archive", "Recording").objects.exclude(transcript=None)
    transcribed.update(published=F("uploaded"))


class Migration(migrations.Migration):
    dependencies = [("archive", "0002_airings_and_audiences")]
    operations = [migrations.RunPython(keep, migrations.RunPython.noop)]
