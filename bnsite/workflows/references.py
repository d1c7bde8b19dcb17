"""Change references. Language models must then forget their text, and weights be tuned again."""

from django.db import transaction

from bnsite.archive.models import Recording
from bnsite.evaluation import uploads
from bnsite.evaluation.models import Draft, Reference
from bnsite.workflows.derived import schedule


def accept(draft: Draft) -> int:
    """Keep what an upload holds. Return how many recordings got something."""
    count = uploads.accept(draft)
    schedule(draft.collection)
    return count


def mark_as_checked(recording: Recording, with_stories: bool) -> None:
    uploads.mark_as_checked(recording, with_stories)
    schedule(recording.collection)


def set_purpose(reference: Reference, purpose: str) -> None:
    reference.purpose = purpose
    reference.save(update_fields=["purpose"])
    schedule(reference.recording.collection)


def remove_reference(recording: Recording) -> None:
    with transaction.atomic():
        uploads.forget_positions(recording)
        Reference.objects.filter(recording=recording).delete()
    schedule(recording.collection)
