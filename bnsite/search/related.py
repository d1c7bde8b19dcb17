"""The same event in other recordings."""

import numpy as np
from tantivy import Query

from bnsite.archive.models import Story
from bnsite.archive.packing import unpack_vectors
from bnsite.search.documents import LOW
from bnsite.search.models import Embedding
from bnsite.search.nearest import Similarities
from bnsite.search.scope import Scope, Search, among, filtered, without
from segmentation.embeddings import SAME_EVENT, family_of

MOST_RELATED = 6


def related_stories(story: Story, scope: Scope) -> list[Story]:
    if (vector := vector_of(story)) is None:
        return []
    others = without(Query.all_query(), among("recording", [story.recording_id]))
    return stories_near(vector, story.recording.language, scope, others)


def vector_of(story: Story) -> np.ndarray | None:
    embedding = Embedding.objects.filter(story=story).first()
    return unpack_vectors([embedding.vector])[0] if embedding else None


def stories_near(vector: np.ndarray, language: str, scope: Scope, allowed: Query) -> list[Story]:
    similarities, visible = (
        Similarities({family_of(language): vector}),
        filtered(allowed, *scope.filters(Search())),
    )
    low = scope.standing(LOW)
    nearest = similarities.nearest(scope, without(visible, low) if low else visible, MOST_RELATED)
    cosines = similarities.of(nearest)
    found = scope.stories(nearest)
    return [found[pk] for pk in nearest if pk in found and cosines.get(pk, 0) >= SAME_EVENT]
