from django.db import migrations


def embed(apps, schema_editor):  # type: ignore[no-untyped-def]
    for collection in apps.get_model("archive", "Collection").objects.all():
        apps.get_model("pipeline", "Job").objects.create(
            kind="embed", collection=collection, priority=3
        )


class Migration(migrations.Migration):
    dependencies = [("pipeline", "0002_more_kinds")]
    operations = [migrations.RunPython(embed, migrations.RunPython.noop)]
