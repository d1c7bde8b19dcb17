"""Remove things so that they can be brought back, and delete them when their time is up."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from bnsite.archive.models import Collection, Recording
from bnsite.archive.operations import recordings_changed
from bnsite.evaluation.models import Comparison
from bnsite.language_models.models import Text
from bnsite.language_models.store import sweep_scratch
from bnsite.pipeline import queue
from bnsite.pipeline.models import Job
from bnsite.pipeline.triggers import retrain_for
from bnsite.removable import KEPT_FOR

Thing = Collection | Recording | Text | Comparison
KINDS: dict[str, Any] = {
    "collections": Collection,
    "recordings": Recording,
    "texts": Text,
    "reports": Comparison,
}


class RestoreError(Exception):
    """The message is for the user."""


@transaction.atomic
def discard(thing: Thing) -> None:
    """A collection takes its recordings along, marked with the same moment."""
    now = timezone.now()
    if isinstance(thing, Recording):
        discard_recordings(Recording.objects.filter(pk=thing.pk), now)
        return
    if isinstance(thing, Collection):
        discard_recordings(thing.recordings.all(), now)
        thing.texts.update(removed=now)
    if not isinstance(thing, Text):
        queue.cancel(thing.jobs.filter(state__in=queue.UNFINISHED))
    thing.removed = now
    thing.save()


@transaction.atomic
def discard_recordings(recordings: QuerySet[Recording], now: datetime | None = None) -> int:
    ids = list(recordings.values_list("pk", flat=True))
    queue.cancel(Job.objects.filter(recording__in=recordings))
    retrain_for(recordings)
    recordings.update(removed=now or timezone.now())
    recordings_changed.send(Recording, recordings=ids)
    return len(ids)


@transaction.atomic
def restore(thing: Thing) -> None:
    if not isinstance(thing, Collection) and thing.collection and thing.collection.removed:
        raise RestoreError(f"Bring back its collection, {thing.collection}, first.")
    if isinstance(thing, Recording):
        _restore_recordings(Recording.everything.filter(pk=thing.pk), thing.collection)
        return
    moment, thing.removed = thing.removed, None
    while (
        isinstance(thing, Collection)
        and Collection.objects.filter(name__iexact=thing.name).exists()
    ):
        thing.name = f"{thing.name[:180]} (restored)"
    thing.save()
    if isinstance(thing, Collection):
        Text.everything.filter(collection=thing, removed=moment).update(removed=None)
        _restore_recordings(Recording.everything.filter(collection=thing, removed=moment), thing)
    if not isinstance(thing, Text) and moment:
        queue.retry(thing.jobs.filter(changed__gte=moment))


def binned(kind: str) -> QuerySet[Any]:
    """What went with its collection is listed as that."""
    removed: QuerySet[Any] = KINDS[kind].everything.exclude(removed=None).order_by("-removed", "pk")
    return removed if kind == "collections" else removed.filter(collection__removed=None)


def purge(things: Iterable[Thing]) -> None:
    """With its files, transcripts, acoustic passes and, for a collection, its language models."""
    for thing in things:
        thing.delete()
    sweep_scratch()


def purge_expired() -> None:
    for kind in KINDS:
        purge(binned(kind).filter(removed__lt=timezone.now() - KEPT_FOR))


def _restore_recordings(recordings: QuerySet[Recording], collection: Collection) -> None:
    taken = collection.recordings.exclude(source_id="").values("source_id")
    if clash := recordings.filter(source_id__in=taken).first():
        raise RestoreError(f"Another text has been imported with the id “{clash.source_id}” since.")
    ids = list(recordings.values_list("pk", flat=True))
    queue_again = list(
        Job.objects.filter(
            recording__in=recordings, changed__gte=F("recording__removed")
        ).values_list("pk", flat=True)
    )
    retrain_for(recordings)
    recordings.update(removed=None)
    queue.retry(Job.objects.filter(pk__in=queue_again))
    recordings_changed.send(Recording, recordings=ids, collection=collection)
