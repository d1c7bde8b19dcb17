"""The stories of other recordings that may teach one its names.

Each query is bounded and reads an index, so a large collection costs no more than a small one.
"""

from collections.abc import Iterator, Sequence
from functools import partial

from django.db.models import Exists, OuterRef, QuerySet

from bnsite.archive.models import Recording
from bnsite.names.models import DecidedSpelling, Mention, Passage
from transcription.languages import Language
from transcription.lm.names.gathering import Archive, Source
from transcription.lm.names.likeness import key_of
from transcription.lm.names.mentions import find_mentions

# Recordings on each side of one in date, and the most of their stories.
NEIGHBOURS, MOST_STORIES = 20, 500
# Of the names that are heard, and the newest stories of any date that have a name like each.
MOST_KEYS, STORIES_FOR_A_KEY = 50, 10


def archive_for(recording: Recording, teachers: QuerySet[Recording], language: Language) -> Archive:
    """Return what a recording may learn from the `teachers`, of which it is never one itself."""
    others = teachers.filter(language=language.code).exclude(pk=recording.pk)
    dismissed = dismissed_in(recording.collection_id).values_list("text", flat=True).distinct()
    near = partial(_sources, recording, others, language)
    return Archive(near, recording.date, frozenset(dismissed))


def dismissed_in(collection: int) -> QuerySet[DecidedSpelling]:
    return DecidedSpelling.objects.filter(
        decision__collection=collection, decision__name="", decision__is_undone=False
    )


def _sources(
    recording: Recording, others: QuerySet[Recording], language: Language, heard: Sequence[str]
) -> Iterator[Source]:
    keys = dict.fromkeys(key_of(one.text, language) for one in find_mentions(heard, language))
    # Joined row by row, since a list of all the others would be as long as the collection.
    is_other = others.filter(pk=OuterRef("story__recording"))
    alike = Mention.objects.filter(Exists(is_other), standing__gt=Mention.Standing.DOUBTFUL)
    stories = {
        pk
        for key in list(keys)[:MOST_KEYS]
        for pk in alike.filter(key=key)
        .order_by("-pk")
        .values_list("story", flat=True)[:STORIES_FOR_A_KEY]
    }
    rows = Passage.objects.order_by("-pk").values_list("names", "subject", "story__recording__date")
    yield from (Source(*row) for row in rows.filter(story__in=stories))
    for side in _neighbours(recording, others):
        ids = list(side.values_list("pk", flat=True)[:NEIGHBOURS])
        yield from (Source(*row) for row in rows.filter(story__recording__in=ids)[:MOST_STORIES])


def _neighbours(recording: Recording, others: QuerySet[Recording]) -> list[QuerySet[Recording]]:
    """Return those before it and those after, the nearest first. Without a date, by arrival."""
    field, own = ("date", recording.date) if recording.date else ("pk", recording.pk)
    return [
        others.filter(**{f"{field}__lte": own}).order_by(f"-{field}", "-pk"),
        others.filter(**{f"{field}__gt": own}).order_by(field, "pk"),
    ]
