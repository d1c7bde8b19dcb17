import django.core.serializers.json
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("pipeline", "0009_hand_over_tables"),
        ("ingest", "0001_initial"),
        ("recognition", "0001_initial"),
        ("archive", "0007_one_home_each"),
    ]
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField(
                    "job",
                    "upload",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="ingest.upload",
                    ),
                ),
                migrations.DeleteModel("Slice"),
                migrations.DeleteModel("Upload"),
                migrations.DeleteModel("Sheet"),
                migrations.DeleteModel("Expected"),
                migrations.DeleteModel("KeptPass"),
                migrations.DeleteModel("ModelRevision"),
            ]
        ),
        migrations.AddField("job", "not_before", models.DateTimeField(null=True)),
        migrations.AddField("job", "basis", models.CharField(blank=True, max_length=100)),
    ]
