"""The job that finds what a collection airs again and again, and where."""

from django.db import transaction
from django.db.models import Q, QuerySet

from bnsite.archive.models import Collection, Peaks, Recording, Repeat, Spot
from bnsite.archive.products import Build, Save
from bnsite.archive.revisions import lock_all, locked
from bnsite.archive.stories import redraw
from bnsite.repeats.library import library_of, usual_repeats
from bnsite.repeats.wording import is_wordless
from transcription.sounds import repeats
from transcription.sounds.fingerprints import Fingerprint

# A new recording is compared with this many others, so its cost is the same in any archive.
NEIGHBOURS = 4


def find_repeats(collection: Collection) -> Build:
    confirmed = list(collection.repeats.filter(is_confirmed=True))
    library = library_of(confirmed)
    every = Peaks.objects.filter(recording__in=collection.recordings.exclude(transcript=None))

    def build(batch: list[Recording]) -> Save:
        own = every.filter(recording__in=batch).order_by("pk")
        for new in own.filter(is_compared=False):
            _compare(new, collection, every)
        spots = {
            peaks.pk: _spots_in(peaks.pk, Fingerprint.unpack(peaks.packed), library)
            for peaks in (own if confirmed else ())
        }

        def save(recordings: set[int]) -> set[int]:
            for pk in recordings & spots.keys():
                _replace_spots(pk, spots[pk])
            # Also where nothing is confirmed, since an admin may have taken that back.
            aired = Spot.objects.filter(recording__in=recordings)
            hiding = Q(repeat__is_confirmed=True) | Q(recording__stories__is_confirmed=True)
            for pk in sorted(set(aired.filter(hiding).values_list("recording", flat=True))):
                redraw(locked(pk))
            return set()

        return save

    return build


def _compare(new: Peaks, collection: Collection, every: QuerySet[Peaks]) -> None:
    """Search a new recording for the usual repeats, and its neighbours for what they share."""
    own, known = Fingerprint.unpack(new.packed), usual_repeats(collection.repeats.all())
    usual = library_of(known)
    _search(new.pk, own, collection, usual)
    # The latest of its own programme are likeliest to share its sounds.
    earlier = every.filter(is_compared=True).order_by("-pk")
    alike = earlier.filter(
        recording__channel=new.recording.channel, recording__programme=new.recording.programme
    )
    rows = [*alike[: NEIGHBOURS - 1], *earlier[:NEIGHBOURS]]
    others = {
        row.pk: Fingerprint.unpack(row.packed) for row in list(dict.fromkeys(rows))[:NEIGHBOURS]
    }
    spans = repeats.new_repeats(own, list(others.values()), usual)
    found = Repeat.objects.bulk_create(
        Repeat(collection=collection, peaks=own.between(start, end).pack(), length=end - start)
        for start, end in spans
    )
    library = library_of(found)
    for pk, fingerprint in ({new.pk: own} | others).items() if found else ():
        _search(pk, fingerprint, collection, library)
    # A tune can repeat its bars within one airing.
    unconfirmed = Repeat.objects.filter(is_confirmed=False)
    unconfirmed.filter(pk__in=[one.pk for one in found if one.spots.count() < 2]).delete()
    unconfirmed.filter(pk__in=[one.pk for one in found if is_wordless(one)]).update(
        kind=Repeat.Kind.JINGLE
    )
    every.filter(pk=new.pk).update(is_compared=True)


def _search(pk: int, own: Fingerprint, collection: Collection, library: repeats.Library) -> None:
    spots = _spots_in(pk, own, library)
    with transaction.atomic():
        # It may have been removed or moved meanwhile.
        if spots and lock_all(collection.recordings.filter(pk=pk)):
            _replace_spots(pk, spots)


def _spots_in(pk: int, own: Fingerprint, library: repeats.Library) -> list[Spot]:
    return [
        Spot(recording_id=pk, repeat_id=repeat, start=start, end=end)
        for repeat, start, end in library.airings_in(own)
    ]


def _replace_spots(pk: int, spots: list[Spot]) -> None:
    """An example that an admin marked stays, even if the search is too weak to find it."""
    Spot.objects.filter(recording=pk, repeat__in={spot.repeat_id for spot in spots}).delete()
    Spot.objects.bulk_create(spots)
