from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("search", "0002_meaning")]
    operations = [
        migrations.RenameModel("Meaning", "Embedding"),
        # The archive takes the log over.
        migrations.SeparateDatabaseAndState(
            database_operations=[migrations.AlterModelTable("change", "archive_loggedchange")],
            state_operations=[migrations.DeleteModel("Change")],
        ),
    ]
