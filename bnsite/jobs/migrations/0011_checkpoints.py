import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("archive", "0010_no_progress_fields"),
        ("evaluation", "0004_newsroom"),
        ("ingest", "0002_index_name"),
        ("pipeline", "0010_jobs_alone"),
    ]

    operations = [
        migrations.CreateModel(
            name="Checkpoint",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=64)),
                ("value", models.BinaryField()),
            ],
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                fields=["collection", "kind"], name="pipeline_jo_collect_4b95a1_idx"
            ),
        ),
        migrations.AddField(
            model_name="checkpoint",
            name="job",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="checkpoints",
                to="pipeline.job",
            ),
        ),
        migrations.AddConstraint(
            model_name="checkpoint",
            constraint=models.UniqueConstraint(fields=("job", "key"), name="one_checkpoint_a_key"),
        ),
    ]
