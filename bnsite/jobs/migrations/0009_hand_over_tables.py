"""Name tables for the apps that take them over."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("pipeline", "0008_retrain_spanish")]
    operations = [
        migrations.AlterModelTable("upload", "ingest_upload"),
        migrations.AlterModelTable("slice", "ingest_slice"),
        migrations.AlterModelTable("sheet", "ingest_sheet"),
        migrations.AlterModelTable("expected", "ingest_expected"),
        migrations.AlterModelTable("keptpass", "recognition_keptpass"),
        migrations.AlterModelTable("modelrevision", "archive_modelrevision"),
    ]
