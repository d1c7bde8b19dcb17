"""Change the details of many recordings at once, or move them to another collection."""

from django.db import transaction
from django.db.models import QuerySet

from bnsite.archive.models import Collection, Peaks, Recording, Speaker, Spot, Story
from bnsite.archive.revisions import lock_all, locked, log_changes, revise
from bnsite.archive.stories import redraw
from bnsite.ingest.details import Details, clearing_doubtful_date
from bnsite.jobs.models import Job
from bnsite.workflows.derived import schedule
from transcription.errors import TextError

# A query can hold only so many ids.
AT_ONCE = 10_000


def edit_recordings(
    recordings: QuerySet[Recording], details: Details, target: Collection | None = None
) -> int:
    """Set their details and, with a `target`, move them there. Return how many there are.

    Raises TextError, where texts that are moved have ids that are taken.
    """
    sources = list(Collection.objects.filter(pk__in=recordings.values("collection")))
    with transaction.atomic():
        if target:
            _check_move(recordings, target)
            Job.objects.filter(recording__in=recordings).update(collection=target)
        ids = list(lock_all(recordings))
        # By id from here on, since the change may take them out of the filter that chose them.
        for first in range(0, len(ids), AT_ONCE):
            some = Recording.objects.filter(pk__in=ids[first : first + AT_ONCE])
            some.update(**clearing_doubtful_date(details))
            if target:
                _move(some.exclude(collection=target), target)
        log_changes(ids)
    for collection in {*sources, target} if target else ():
        schedule(collection)
    return len(ids)


def _check_move(recordings: QuerySet[Recording], target: Collection) -> None:
    if recordings.filter(collection__is_invented=True).exists():
        raise TextError("Invented news stays in the demo, where it is marked as such.")
    taken = target.recordings.exclude(source_id="").values("source_id")
    if clash := recordings.exclude(collection=target).filter(source_id__in=taken).first():
        raise TextError(f"{target} already has a text with the id “{clash.source_id}”.")


def _move(leaving: QuerySet[Recording], target: Collection) -> None:
    # What came from the old collection goes at once, since other people may see the new one.
    Speaker.objects.filter(recording__in=leaving, is_confirmed=False).update(name="")
    Story.objects.filter(recording__in=leaving).update(topic=None)
    Peaks.objects.filter(recording__in=leaving).update(is_compared=False)
    spots = Spot.objects.filter(recording__in=leaving)
    cut = spots.filter(repeat__is_confirmed=True, recording__transcript__isnull=False)
    redrawn = set(cut.values_list("recording", flat=True))
    spots.delete()
    for pk in redrawn:
        redraw(locked(pk))
    revise(leaving, collection=target)
