from datetime import timedelta

from django.db import migrations
from django.db.models import F, OuterRef, Subquery


def note_what_is_built(apps, schema_editor):  # type: ignore[no-untyped-def]
    """Names and vectors are slow to make, so they stand unless an edit may have outdated them."""
    derivation, story = (apps.get_model("archive", name) for name in ("Derivation", "Story"))
    every = apps.get_model("archive", "Recording")._base_manager
    unedited = every.filter(transcript__isnull=False, corrections=None, story_edits=None)
    unembedded = story.objects.filter(embedding=None).values("recording")
    for kind, recordings in (
        ("name", unedited.filter(transcript__segmentation__mentions__isnull=False)),
        ("embed", unedited.exclude(pk__in=unembedded)),
    ):
        ids = recordings.values_list("pk", flat=True)
        rows = (derivation(recording_id=pk, kind=kind, revision=0) for pk in ids)
        derivation.objects.bulk_create(rows, 1000)


def set_file_flaws_apart(apps, schema_editor):  # type: ignore[no-untyped-def]
    every = apps.get_model("archive", "Recording")._base_manager
    every.filter(flaw__startswith="The sound ends at").update(file_flaw=F("flaw"))


def date_binned_jobs(apps, schema_editor):  # type: ignore[no-untyped-def]
    """Jobs were cancelled a moment before their recording was binned, so restoring missed them."""
    own = apps.get_model("archive", "Recording")._base_manager.filter(pk=OuterRef("recording"))
    apps.get_model("pipeline", "Job").objects.filter(
        state="cancelled",
        changed__gte=F("recording__removed") - timedelta(minutes=1),
        changed__lt=F("recording__removed"),
    ).update(changed=Subquery(own.values("removed")))


class Migration(migrations.Migration):
    dependencies = [("archive", "0008_revisions"), ("pipeline", "0010_jobs_alone")]
    operations = [
        migrations.RunPython(note_what_is_built),
        migrations.RunPython(set_file_flaws_apart),
        migrations.RunPython(date_binned_jobs),
    ]
