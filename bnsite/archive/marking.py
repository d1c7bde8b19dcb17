"""What an admin says of a sound holds wherever the collection airs it."""

from django.db import transaction

from bnsite.archive.editing import EditError
from bnsite.archive.models import Peaks, Recording, Repeat
from bnsite.archive.operations import redraw
from transcription.words import Seconds

AT_ONCE = 5


@transaction.atomic
def label_repeat(repeat: Repeat, kind: str) -> None:
    """Saving it starts a search of the whole collection."""
    repeat.kind, repeat.is_confirmed = kind, True
    repeat.swept_to = 0
    repeat.save()
    # The search reaches the rest.
    for pk in list(
        Recording.objects.filter(spots__repeat=repeat)
        .distinct()
        .order_by("-pk")
        .values_list("pk", flat=True)[:AT_ONCE]
    ):
        redraw(pk)


@transaction.atomic
def mark_example(recording: Recording, start: Seconds, end: Seconds, kind: str) -> Repeat:
    """Raises EditError."""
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
