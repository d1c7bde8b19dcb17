from django.db import migrations, models


def suggest_names_again(apps, schema_editor):  # type: ignore[no-untyped-def]
    apps.get_model("archive", "Derivation").objects.filter(kind="voices").delete()


class Migration(migrations.Migration):
    dependencies = [("archive", "0017_retranscriptions")]

    operations = [
        migrations.AddField("speaker", "introduction", models.JSONField(null=True)),
        migrations.RunPython(suggest_names_again, migrations.RunPython.noop),
    ]
