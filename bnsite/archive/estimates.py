"""Each recording's estimated error rate, stored so that the worst can be listed."""

from django.db.models import QuerySet, prefetch_related_objects

from bnsite.accounts.roles import Person
from bnsite.archive.models import Collection, Recording, Story
from bnsite.archive.products import Build, Save
from transcription.scoring.estimate import ErrorEstimate
from transcription.words import Hypothesis

FIELDS = ["estimated_error_rate", "is_estimate_rough"]


def estimate_errors(collection: Collection) -> Build:
    return _build


def worst_first(user: Person) -> QuerySet[Recording]:
    estimated = Recording.objects.visible_to(user).filter(estimated_error_rate__gt=0)
    return estimated.order_by("-estimated_error_rate", "-pk")


def estimates_of(
    recording: Recording, shown: list[tuple[Story, Hypothesis]]
) -> list[ErrorEstimate | None]:
    """Return the estimate of each of these stories."""
    gaps = recording.gaps_in([story for story, _ in shown])
    return [recording.estimate_for(words, own) for (_, words), own in zip(shown, gaps, strict=True)]


def worst_story(recording: Recording) -> Story | None:
    """Return the story that is likely to have the most errors. News comes before adverts."""
    stories = recording.stories_with_words()
    ranks = {
        story: (story.is_news, own.rate * story.seconds)
        for (story, _), own in zip(stories, estimates_of(recording, stories), strict=True)
        if own and own.rate
    }
    return max(ranks, key=ranks.__getitem__, default=None)


def _build(batch: list[Recording]) -> Save:
    prefetch_related_objects(batch, "transcript", "corrections")
    for recording in batch:
        found = recording.error_estimate
        recording.estimated_error_rate = found.rate if found else None
        recording.is_estimate_rough = bool(found and found.is_rough)

    def save(recordings: set[int]) -> set[int]:
        Recording.objects.bulk_update([one for one in batch if one.pk in recordings], FIELDS)
        return set()

    return save
