from django.db import migrations


def convert(apps, schema_editor):  # type: ignore[no-untyped-def]
    # Every reference was plain text, and was tuned on.
    for reference in apps.get_model("evaluation", "Reference").objects.all():
        lines = filter(None, map(str.strip, reference.text.splitlines()))
        utterances = [[[line], None, None, "", "", False] for line in lines]
        reference.stored = {"name": "", "format": "txt", "utterances": utterances}
        reference.purpose = "tuning"
        reference.save(update_fields=["stored", "purpose"])


class Migration(migrations.Migration):
    dependencies = [("evaluation", "0002_comparisons")]
    operations = [migrations.RunPython(convert), migrations.RemoveField("reference", "text")]
