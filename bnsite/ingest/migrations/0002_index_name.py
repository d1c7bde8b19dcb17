from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("pipeline", "0010_jobs_alone"),
        ("ingest", "0001_initial"),
    ]

    operations = [
        migrations.RenameIndex(
            model_name="upload",
            new_name="ingest_uplo_state_4d56da_idx",
            old_name="pipeline_up_state_24af4c_idx",
        ),
    ]
