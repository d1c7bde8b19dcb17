"""Remove things so that they can be brought back, and delete them when their time is up."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from bnsite.archive.models import Collection, Recording
from bnsite.archive.revisions import revise
from bnsite.core.soft_deletion import KEPT_FOR
from bnsite.evaluation.models import Comparison, RemovedReference
from bnsite.jobs import queue
from bnsite.jobs.models import Job
from bnsite.language_models.models import Text
from bnsite.workflows import references
from bnsite.workflows.derived import schedule
from bnsite.workflows.erasure import AT_ONCE, erase, erase_recordings
from bnsite.workflows.jobs import retry
from transcription.errors import TextError

Thing = Collection | Recording | Text | Comparison
KINDS: dict[str, Any] = {
    "collections": Collection,
    "recordings": Recording,
    "texts": Text,
    "reports": Comparison,
    "references": RemovedReference,
}


class RestoreError(Exception):
    """The message is for the user."""


def discard(thing: Thing) -> None:
    """Put something in the bin. A collection takes its recordings and texts along."""
    if isinstance(thing, Recording):
        discard_recordings(thing.collection, Recording.objects.filter(pk=thing.pk))
        return
    # All that goes together is marked with one moment, and its jobs are cancelled after that.
    thing.removed = now = timezone.now()
    with transaction.atomic():
        if not isinstance(thing, Text):
            queue.cancel(thing.jobs.filter(state__in=queue.UNFINISHED))
        if isinstance(thing, Collection):
            thing.texts.update(removed=now)
            revise(thing.recordings.all(), removed=now)
        thing.save(update_fields=["removed"])
    schedule(_collection_of(thing))


def discard_recordings(collection: Collection, recordings: QuerySet[Recording]) -> None:
    now = timezone.now()
    with transaction.atomic():
        queue.cancel(Job.objects.filter(recording__in=recordings, state__in=queue.UNFINISHED))
        revise(recordings, removed=now)
    schedule(collection)


def restore(thing: Thing | RemovedReference) -> None:
    """Bring something back, with the jobs that binning it cancelled. Raises RestoreError."""
    if not isinstance(thing, Collection) and thing.collection and thing.collection.removed:
        raise RestoreError(f"Bring back its collection, {thing.collection}, first.")
    if isinstance(thing, RemovedReference):
        try:
            return references.restore(thing)
        except TextError as error:
            raise RestoreError(str(error)) from error
    moment, thing.removed = thing.removed, None
    with transaction.atomic():
        if isinstance(thing, Recording):
            _restore_recordings(Recording.everything.filter(pk=thing.pk), thing.collection)
        elif isinstance(thing, Collection):
            _restore_collection(thing, moment)
        else:
            thing.save(update_fields=["removed"])
        if not isinstance(thing, Text):
            retry(thing.jobs.filter(state=Job.State.CANCELLED, changed__gte=moment))
    schedule(_collection_of(thing))


def binned(kind: str) -> QuerySet[Any]:
    """Return what the bin holds of one kind. What went with its collection is listed as that."""
    removed: QuerySet[Any] = KINDS[kind].everything.exclude(removed=None).order_by("-removed", "pk")
    if kind == "references":
        return removed.filter(recording__removed=None).select_related("recording__collection")
    return removed if kind == "collections" else removed.filter(collection__removed=None)


def purge(things: Iterable[Thing]) -> None:
    """Delete things for good, with their files and all that was made from them."""
    for thing in things:
        erase(thing)


def purge_expired() -> None:
    for kind in KINDS:
        expired = binned(kind).filter(removed__lt=timezone.now() - KEPT_FOR)
        # Each is read when its turn comes, since it may be brought back until then.
        ids = list(expired.values_list("pk", flat=True))
        if kind == "recordings":
            for first in range(0, len(ids), AT_ONCE):
                erase_recordings(expired.filter(pk__in=ids[first : first + AT_ONCE]))
        else:
            purge(thing for pk in ids for thing in expired.filter(pk=pk))


def _restore_collection(collection: Collection, moment: datetime | None) -> None:
    while Collection.objects.filter(name__iexact=collection.name).exists():
        collection.name = f"{collection.name[:180]} (restored)"
    collection.save(update_fields=["name", "removed"])
    Text.everything.filter(collection=collection, removed=moment).update(removed=None)
    together = Recording.everything.filter(collection=collection, removed=moment)
    _restore_recordings(together, collection)


def _restore_recordings(recordings: QuerySet[Recording], collection: Collection) -> None:
    taken = collection.recordings.exclude(source_id="").values("source_id")
    if clash := recordings.filter(source_id__in=taken).first():
        raise RestoreError(f"Another text has been imported with the id “{clash.source_id}” since.")
    revise(recordings, removed=None)


def _collection_of(thing: Thing) -> Collection | None:
    return thing if isinstance(thing, Collection) else thing.collection
