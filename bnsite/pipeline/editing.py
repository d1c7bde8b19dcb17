"""Change many recordings at once."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from bnsite.archive.models import Collection, Peaks, Recording, Speaker, Spot, Story
from bnsite.archive.operations import recordings_changed, redraw
from bnsite.dates import Order
from bnsite.pipeline.intake.details import Details, Hints, dated, zoned
from bnsite.pipeline.intake.sheet_changes import (
    Change,
    apply_changes,
    changes_by_name,
    changes_in,
    settled,
)
from bnsite.pipeline.models import Job, Sheet
from bnsite.pipeline.queue import enqueue
from bnsite.pipeline.triggers import retrain_for
from transcription.errors import TextError


@transaction.atomic
def edit_recordings(
    recordings: QuerySet[Recording], details: Details, target: Collection | None = None
) -> int:
    """Raises TextError, where texts that are moved have ids that are taken."""
    ids = list(recordings.values_list("pk", flat=True))
    if target:
        if recordings.filter(collection__is_invented=True).exists():
            raise TextError("Invented news stays in the demo, where it is marked as such.")
        leaving = recordings.exclude(collection=target)
        taken = target.recordings.exclude(source_id="").values("source_id")
        if clash := leaving.filter(source_id__in=taken).first():
            raise TextError(f"{target} already has a text with the id “{clash.source_id}”.")
        # Their corrected sentences leave one model, and enter the other.
        retrain_for(leaving)
        Job.objects.filter(recording__in=leaving).update(collection=target)
        _forget_collection(leaving, target)
    recordings.update(**settled(details), **({"collection": target} if target else {}))
    if target:
        retrain_for(target.recordings.all())
    recordings_changed.send(Recording, recordings=ids, collection=target)
    return len(ids)


@transaction.atomic
def settle_dates(collection: Collection, order: Order) -> int:
    """Read the dates that read two ways, and those of later files, in this order."""
    Collection.objects.filter(pk=collection.pk).update(date_order=order)
    doubtful = dict(
        collection.recordings.exclude(doubtful_date="").values_list("pk", "doubtful_date")
    )
    for pk, written in doubtful.items():
        details = zoned(dated(written, order), Hints.of(collection))
        Recording.objects.filter(pk=pk).update(**settled(details))
    recordings_changed.send(Recording, recordings=list(doubtful))
    return len(doubtful)


def sheet_changes(found: Sheet, asked: dict[str, Any]) -> list[Change]:
    # The order in the files' names says nothing of the order in a spreadsheet.
    hints = Hints(order=asked["dates"] or None, zone=asked["zone"] or found.collection.zone)
    return changes_in(found.collection, found.rows, hints)


@transaction.atomic
def apply_sheet(found: Sheet, changes: list[Change]) -> int:
    found.delete()
    return apply_changes(found.collection, changes)


def name_changes(collection: Collection, asked: dict[str, Any]) -> list[Change]:
    return changes_by_name(
        collection, Hints(asked["pattern"], asked["dates"] or None, asked["zone"])
    )


@transaction.atomic
def apply_names(collection: Collection, asked: dict[str, Any], changes: list[Change]) -> int:
    """Later files are read the same way."""
    Collection.objects.filter(pk=collection.pk).update(
        name_pattern=asked["pattern"], date_order=asked["dates"], zone=asked["zone"]
    )
    return apply_changes(collection, changes)


def _forget_collection(leaving: QuerySet[Recording], target: Collection) -> None:
    """Suggested names, repeats and topics are a collection's, and other people may see the next."""
    Speaker.objects.filter(recording__in=leaving, is_confirmed=False).update(name="")
    Story.objects.filter(recording__in=leaving).update(topic=None)
    Peaks.objects.filter(recording__in=leaving).update(is_compared=False)
    spots = Spot.objects.filter(recording__in=leaving)
    cut = set(spots.filter(repeat__is_confirmed=True).values_list("recording", flat=True))
    spots.delete()
    for pk in cut:
        redraw(pk)
    for kind in (Job.Kind.VOICES, Job.Kind.REPEATS):
        enqueue(kind, target)
