"""Find what a collection airs again and again, and where."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import F, Max, QuerySet

from bnsite.archive.models import Collection, Peaks, Recording, Repeat, Spot
from bnsite.archive.operations import redraw
from bnsite.pipeline.attempt import Attempt
from bnsite.pipeline.models import Job
from transcription.languages.base import bare_words
from transcription.sounds import repeats
from transcription.sounds.fingerprints import Fingerprint
from transcription.words import text_of, within

# A new recording is compared with this many others, and searched for this many of the repeats that
# nobody has confirmed. That keeps its cost the same in an archive of any size.
NEIGHBOURS, MOST_UNCONFIRMED = 4, 200


def find_repeats(attempt: Attempt) -> None:
    collection = attempt.job.collection
    assert collection
    every = Peaks.objects.filter(
        recording__in=collection.recordings.exclude(transcript=None)
    ).order_by("pk")
    while new := every.filter(is_compared=False).first():
        attempt.report("Comparing recordings")
        _compare(new, collection, every)
        attempt.note_progress()
        attempt.make_way()
    while sought := list(collection.repeats.exclude(swept_to=None).order_by("swept_to", "pk")):
        first, library = sought[0].swept_to or 0, library_of(sought)
        rows = collection.repeats.filter(pk__in=[one.pk for one in sought], swept_to__gte=first)
        attempt.report(
            "Searching the collection", every.filter(pk__lte=first).count() / max(every.count(), 1)
        )
        batch = list(every.filter(pk__gt=first)[:10])
        for own in batch:
            _search(own.pk, Fingerprint.unpack(own.packed), sought, library)
        rows.update(swept_to=batch[-1].pk if batch else None)
        attempt.note_progress()
        attempt.lower_to(Job.Priority.BACKFILL)
        attempt.make_way()
    attempt.finish()


def usual_repeats(among: QuerySet[Repeat]) -> list[Repeat]:
    """The confirmed ones, and the others that were aired last."""
    others = among.filter(is_confirmed=False).annotate(last=Max("spots__pk"))
    latest = others.order_by(F("last").desc(nulls_last=True)).values_list("pk", flat=True)
    return [*among.filter(is_confirmed=True), *among.filter(pk__in=list(latest[:MOST_UNCONFIRMED]))]


def library_of(known: Sequence[Repeat]) -> repeats.Library:
    return repeats.Library(
        [repeats.Repeat(one.pk, Fingerprint.unpack(one.peaks), one.length) for one in known]
    )


def _compare(new: Peaks, collection: Collection, every: QuerySet[Peaks]) -> None:
    own, known = Fingerprint.unpack(new.packed), usual_repeats(collection.repeats.all())
    usual = library_of(known)
    _search(new.pk, own, known, usual)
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
        _search(pk, fingerprint, found, library)
    # A tune can repeat its bars within one airing.
    Repeat.objects.filter(pk__in=[one.pk for one in found if one.spots.count() < 2]).delete()
    Repeat.objects.filter(pk__in=[one.pk for one in found if _is_wordless(one)]).update(
        kind=Repeat.Kind.JINGLE
    )
    Peaks.objects.filter(pk=new.pk).update(is_compared=True)


def _search(pk: int, own: Fingerprint, sought: Sequence[Repeat], library: repeats.Library) -> None:
    spots = [
        Spot(recording_id=pk, repeat_id=one, start=a, end=b)
        for one, a, b in library.airings_in(own)
    ]
    if not spots:
        return
    with transaction.atomic():
        # It may have been removed or moved meanwhile.
        if Recording.objects.select_for_update().filter(pk=pk, collection=sought[0].collection_id):
            Spot.objects.filter(recording=pk, repeat__in=sought).delete()
            Spot.objects.bulk_create(spots)
            if Spot.objects.filter(recording=pk, repeat__is_confirmed=True).exists():
                redraw(pk)


def _is_wordless(repeat: Repeat) -> bool:
    """If the words differ from one airing to the next, they are not what repeats."""
    said = [
        set(
            bare_words(
                text_of(spot.recording.words[within(spot.recording.words, spot.start, spot.end)])
            )
        )
        for spot in repeat.spots.all()[:2]
    ]
    return not said or len(set.intersection(*said)) < max(2, max(map(len, said)) / 2)
