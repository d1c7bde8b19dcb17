from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("archive", "0009_first_revisions")]
    operations = [
        migrations.RemoveField("repeat", "swept_to"),
        migrations.RemoveField("segmentation", "mentions"),
    ]
