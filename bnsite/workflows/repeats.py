"""What an admin says of a sound holds wherever the collection airs it."""

from bnsite.archive.models import Recording, Repeat
from bnsite.repeats import labelling
from bnsite.workflows.derived import schedule
from transcription.words import Seconds


def label_repeat(repeat: Repeat, kind: str) -> None:
    labelling.label_repeat(repeat, kind)
    schedule(repeat.collection)


def unlabel_repeat(repeat: Repeat) -> None:
    labelling.unlabel_repeat(repeat)
    schedule(repeat.collection)


def mark_example(recording: Recording, start: Seconds, end: Seconds, kind: str) -> Repeat:
    """Make the sound between two times a confirmed repeat. Raises EditError."""
    repeat = labelling.mark_example(recording, start, end, kind)
    schedule(recording.collection)
    return repeat
