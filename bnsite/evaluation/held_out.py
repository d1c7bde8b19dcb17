"""What models may learn from, so that references still measure them fairly."""

from django.db.models import QuerySet

from bnsite.archive.models import Collection, Correction, Recording
from bnsite.evaluation.models import Reference


def teaching_recordings(collection: Collection | None) -> QuerySet[Recording]:
    """Return the recordings whose words may teach anything to others."""
    # A model that has read a reference would flatter whatever is measured against it.
    return Recording.objects.filter(collection=collection, reference=None)


def corrected_recordings(collection: Collection | None) -> QuerySet[Recording]:
    """Return the recordings whose corrected sentences a collection's model learns from."""
    standing = Correction.objects.filter(is_undone=False, mend=None)
    return teaching_recordings(collection).filter(pk__in=standing.values("recording"))


def names_from_references(collection: Collection) -> set[str]:
    """Return the glossary's names that a review took from recordings which have a reference."""
    added = collection.name_decisions.filter(is_added=True, is_undone=False)
    scored = collection.name_decisions.filter(
        name__in=added.values("name"), spellings__recording__reference__isnull=False
    )
    return set(scored.values_list("name", flat=True))


def references_for(collection: Collection | None) -> QuerySet[Reference]:
    """Return the references that a collection's model, or a generic one, must not read."""
    every = Reference.objects.all()
    return every.filter(recording__collection=collection) if collection else every


def tuning_references(collection: Collection) -> QuerySet[Reference]:
    transcribed = collection.recordings.exclude(transcript=None).exclude(original="")
    return Reference.objects.filter(purpose=Reference.Purpose.TUNING, recording__in=transcribed)
