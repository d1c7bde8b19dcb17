from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("archive", "0012_convert_edits"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="storyedit",
            name="boundaries",
        ),
        migrations.RemoveField(
            model_name="storyedit",
            name="end",
        ),
    ]
