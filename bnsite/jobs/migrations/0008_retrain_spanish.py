from django.db import migrations


def retrain(apps, schema_editor):  # type: ignore[no-untyped-def]
    """Spanish text now keeps its ¿ and ¡. The stored models serve until their jobs have run."""
    stored = apps.get_model("language_models", "TrainedModel").objects.filter(language="es")
    for collection in stored.values_list("collection", flat=True):
        apps.get_model("pipeline", "Job").objects.create(
            kind="train", collection_id=collection, language="es", priority=0
        )
    stored.update(inputs="")


class Migration(migrations.Migration):
    dependencies = [("pipeline", "0007_model_revisions"), ("language_models", "0004_broadcast")]
    operations = [migrations.RunPython(retrain, migrations.RunPython.noop)]
