"""List a collection's repeats, and say what they are."""

from typing import Any

from django.db import transaction
from django.db.models import Count, Min, Prefetch, Q, QuerySet

from bnsite.archive.edits.errors import EditError
from bnsite.archive.models import Peaks, Recording, Repeat, Spot
from bnsite.archive.revisions import lock_all, locked
from bnsite.archive.stories import redraw
from bnsite.repeats.wording import is_wordless
from transcription.words import Seconds

AT_ONCE = 5


@transaction.atomic
def label_repeat(repeat: Repeat, kind: str) -> None:
    """Say what a sound is. Its newest airings change at once, and a job reaches the rest."""
    _relabel(repeat, kind=kind, is_confirmed=True)


@transaction.atomic
def unlabel_repeat(repeat: Repeat) -> None:
    """Take back what an admin said of a sound. An example that aired only once is forgotten."""
    kind = Repeat.Kind.JINGLE if is_wordless(repeat) else Repeat.Kind.RERUN
    _relabel(repeat, kind=kind, is_confirmed=False)
    if repeat.spots.count() < 2:
        repeat.delete()


def _relabel(repeat: Repeat, **fields: object) -> None:
    # Not `save`, which would bring back one that a job has just deleted.
    Repeat.objects.filter(pk=repeat.pk).update(**fields)
    vars(repeat).update(fields)
    aired_in = Recording.objects.filter(pk__in=repeat.spots.values("recording"))
    newest = list(
        aired_in.exclude(transcript=None).order_by("-pk").values_list("pk", flat=True)[:AT_ONCE]
    )
    for pk in lock_all(Recording.objects.filter(pk__in=newest)):
        redraw(locked(pk))


@transaction.atomic
def mark_example(recording: Recording, start: Seconds, end: Seconds, kind: str) -> Repeat:
    """Make the sound between two times a confirmed repeat. Raises EditError."""
    from transcription.sounds.fingerprints import FEWEST_PEAKS, SHORTEST, Fingerprint
    from transcription.sounds.repeats import LONGEST

    if not SHORTEST < end - start <= LONGEST:
        raise EditError(
            f"An example must be longer than {SHORTEST:g} s, and at most {LONGEST:g} s."
        )
    if not (row := Peaks.objects.filter(recording=recording).first()):
        raise EditError("This recording has not been listened to yet.")
    if len((own := Fingerprint.unpack(row.packed).between(start, end)).peaks) < 2 * FEWEST_PEAKS:
        raise EditError("There is too little sound between those times to know it again.")
    repeat = recording.collection.repeats.create(peaks=own.pack(), length=end - start)
    repeat.spots.create(recording=recording, start=start, end=end)
    label_repeat(repeat, kind)
    return repeat


def aired() -> QuerySet[Any]:
    """Return each repeat that has airings, with their number."""
    counted = Repeat.objects.annotate(
        airings=Count("spots", filter=Q(spots__recording__removed=None))
    )
    return counted.filter(airings__gt=0, collection__removed=None).defer("peaks")


def first_airings(repeats: list[Repeat]) -> dict[int, Spot]:
    """Return one airing of each repeat, by its id. A job may just have left one without any."""
    kept = Spot.objects.filter(repeat__in=repeats, recording__removed=None)
    # In one query, since a job replaces airings while it searches.
    first = kept.order_by().values("repeat").annotate(first=Min("pk")).values("first")
    spots = Spot.objects.filter(pk__in=first).prefetch_related(
        Prefetch("recording", Recording.everything.select_related("transcript")),
        "recording__corrections",
    )
    return {spot.repeat_id: spot for spot in spots}
