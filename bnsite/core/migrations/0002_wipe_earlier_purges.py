from django.db import migrations


def ask_for_wipe(apps, schema_editor):  # type: ignore[no-untyped-def]
    """Earlier versions left what they deleted in SQLite's file."""
    if apps.get_model("auth", "User").objects.exists():
        apps.get_model("core", "Purge").objects.create()


class Migration(migrations.Migration):
    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("core", "0001_loose_files_and_purges"),
    ]

    operations = [migrations.RunPython(ask_for_wipe, migrations.RunPython.noop)]
