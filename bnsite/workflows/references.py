"""Change references. Language models must then forget their text, and weights be tuned again."""

from bnsite.archive.models import Recording
from bnsite.evaluation import references, uploads
from bnsite.evaluation.models import Draft, Reference, RemovedReference
from bnsite.evaluation.references import EVERY_PART, Part
from bnsite.workflows.derived import schedule


def accept(draft: Draft) -> int:
    """Keep what an upload holds. Return how many recordings got something."""
    count = uploads.accept(draft)
    schedule(draft.collection)
    return count


def mark_as_checked(recording: Recording, with_stories: bool) -> None:
    references.mark_as_checked(recording, with_stories)
    schedule(recording.collection)


def set_purpose(reference: Reference, purpose: str) -> None:
    reference.purpose = purpose
    reference.save(update_fields=["purpose"])
    schedule(reference.recording.collection)


def remove(recording: Recording, system: str, parts: Part = EVERY_PART) -> None:
    """Put in the bin a recording's reference or, given a `system`, that system's output."""
    references.remove(recording, system, parts)
    schedule(recording.collection)


def restore(removed: RemovedReference) -> None:
    """Bring a reference or an output back from the bin. Raises TextError."""
    references.restore(removed)
    schedule(removed.collection)
