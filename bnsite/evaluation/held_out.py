"""What models may learn from, so that references still measure them fairly."""

from django.db.models import QuerySet

from bnsite.archive.models import Collection, Correction, Recording
from bnsite.evaluation.models import Reference


def corrected_recordings(collection: Collection | None) -> QuerySet[Recording]:
    """Return the recordings whose corrected sentences a collection's model learns from."""
    standing = Correction.objects.filter(is_undone=False)
    # A model that has read a reference would flatter whatever is measured against it.
    corrected = Recording.objects.filter(pk__in=standing.values("recording"))
    return corrected.filter(collection=collection, reference=None)


def references_for(collection: Collection | None) -> QuerySet[Reference]:
    """Return the references that a collection's model, or a generic one, must not read."""
    every = Reference.objects.all()
    return every.filter(recording__collection=collection) if collection else every


def tuning_references(collection: Collection) -> QuerySet[Reference]:
    transcribed = collection.recordings.exclude(transcript=None).exclude(original="")
    return Reference.objects.filter(purpose=Reference.Purpose.TUNING, recording__in=transcribed)
