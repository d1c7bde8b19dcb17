"""The same event in other recordings."""

import numpy as np
from tantivy import Query

from bnsite.archive.models import Story
from bnsite.search.models import Meaning
from bnsite.search.nearest import Likeness
from bnsite.search.scope import Scope, Search, among, only, without
from segmentation.embeddings import family_of

MOST_RELATED = 6
SAME_EVENT = 0.55


def related_stories(story: Story, scope: Scope) -> list[Story]:
    if not (meaning := Meaning.objects.filter(story=story).first()):
        return []
    vector = np.frombuffer(meaning.vector, np.float16).astype(np.float32)
    likeness = Likeness({family_of(story.recording.language): vector})
    visible = only(Query.all_query(), *scope.filters(Search()))
    nearest = likeness.nearest(
        scope, without(visible, among("recording", [story.recording_id])), MOST_RELATED
    )
    cosines = likeness.of(nearest)
    stories = Story.objects.filter(
        recording__collection__in=scope.collections, recording__removed=None
    )
    found = stories.select_related("recording__collection").in_bulk(nearest)
    return [found[pk] for pk in nearest if pk in found and cosines.get(pk, 0) >= SAME_EVENT]
