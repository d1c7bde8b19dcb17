"""What a comparison is asked to do, and what its scoring is given."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import Q, QuerySet

from bnsite.archive.models import Collection, Recording
from bnsite.evaluation.clock import reference_times
from bnsite.evaluation.models import BoundaryList, Comparison, Coverage, Reference, TurnList
from bnsite.jobs.models import Job
from bnsite.jobs.queue import enqueue
from transcription.formats.scripts import Script
from transcription.languages import Language
from transcription.words import Hypothesis


@dataclass(frozen=True)
class Plan:
    # A blank one is the collection's own.
    models: list[str] = field(default_factory=list)
    systems: list[str] = field(default_factory=list)
    # Each joins the words that all of the models give with one system.
    combinations: list[str] = field(default_factory=list)
    outside: list[str] = field(default_factory=list)
    segmenters: list[str] = field(default_factory=list)
    # Blank for each language's own.
    normaliser: str = ""
    tolerance: str = "5s"
    with_tuning_set: bool = False
    keywords: list[str] = field(default_factory=list)
    # {"id", "text", "relevant": [a `Judgement`, ...]} of each.
    queries: list[dict[str, Any]] = field(default_factory=list)


@dataclass(frozen=True)
class ComparedSystem:
    """One of the systems that are compared."""

    name: str
    # Blank for an outside system.
    model: str = ""
    system: str = ""
    # How the words of `model`, which leads, are joined with those of the `followers`.
    combination: str = ""
    followers: tuple[str, ...] = ()


@dataclass(frozen=True)
class Trial:
    """One recording, with each system's raw output."""

    recording: Recording
    language: Language
    reference: Script | None
    # Empty where only its boundaries are scored.
    outputs: list[Script]
    # What each took to make, where that is known.
    seconds: list[float | None]
    # Whether any language model has the word.
    is_known: Callable[[str], bool]
    # Words with the times at which they were said, to time the reference by.
    heard: Hypothesis
    # The words that segmenters read, besides the reference's.
    segmented: Hypothesis

    @cached_property
    def clock(self) -> np.ndarray | None:
        """When each word of the reference starts, if anything tells."""
        return (
            reference_times(self.reference, self.heard, self.language) if self.reference else None
        )


def scored_recordings(collection: Collection, with_tuning_set: bool) -> QuerySet[Recording]:
    has_any = Q(reference__isnull=False)
    for model in (BoundaryList, TurnList):
        has_any |= Q(pk__in=model.objects.filter(system="").values("recording"))
    known = collection.recordings.filter(has_any).order_by("pk")
    return known if with_tuning_set else known.exclude(reference__purpose=Reference.Purpose.TUNING)


@transaction.atomic
def request_comparison(
    collection: Collection, title: str, plan: Plan, author: int | None = None
) -> Comparison:
    """Add a comparison, and queue the job that writes its report."""
    comparison = collection.comparisons.create(title=title, plan=asdict(plan), author_id=author)
    enqueue(Job.Kind.COMPARE, collection, comparison=comparison)
    return comparison


@transaction.atomic
def begin_scoring(comparison: Comparison, recordings: list[Recording]) -> None:
    """Note which recordings a comparison scores, and drop what an earlier attempt left."""
    comparison.alignments.all().delete()
    comparison.coverage.all().delete()
    Coverage.objects.bulk_create(Coverage(comparison=comparison, recording=r) for r in recordings)
