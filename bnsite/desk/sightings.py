"""When a saved search first found each of its stories.

A story is known by its recording and its times, since its id does not outlast an edit or a rescore.
"""

import numpy as np

from bnsite.search.results import Results
from bnsite.search.scope import unscored

# `found` is in microseconds.
SIGHTING = np.dtype([("recording", "<i8"), ("start", "<f8"), ("end", "<f8"), ("found", "<i8")])
# Longer than any recording, in seconds.
_APART = 1e6
UNSEEN = -1


def matches_of(results: Results) -> tuple[np.ndarray, np.ndarray]:
    """Return the id of each story that matches, and a sighting of it as it was published."""
    scope = results.scope
    hits = scope.searcher.search(unscored(results.query), max(results.total, 1), count=False).hits
    addresses, sightings = [address for _, address in hits], np.zeros(len(hits), SIGHTING)
    for name in SIGHTING.names or ():
        field = "published" if name == "found" else name
        sightings[name] = scope.searcher.fast_field_values(field, addresses)
    return np.array(scope.searcher.fast_field_values("story", addresses), np.int64), sightings


def first_found(stories: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Return when each story was found, or UNSEEN.

    Two are the same story if either holds the other's middle. So the parts of a split one are not
    new, and neither is one that has grown.
    """
    found = np.full(len(stories), np.iinfo(np.int64).max)
    story, sighting = _holding_middles(stories, known)
    np.minimum.at(found, story, known["found"][sighting])
    sighting, story = _holding_middles(known, stories)
    np.minimum.at(found, story, known["found"][sighting])
    return np.where(found == np.iinfo(np.int64).max, UNSEEN, found)


def _holding_middles(outer: np.ndarray, inner: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the numbers of each pair in which the outer one holds the inner one's middle."""
    middles = inner["recording"] * _APART + (inner["start"] + inner["end"]) / 2
    order = np.argsort(middles)
    first = np.searchsorted(middles[order], outer["recording"] * _APART + outer["start"])
    end = np.searchsorted(middles[order], outer["recording"] * _APART + outer["end"], "right")
    counts = end - first
    within = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    return np.repeat(np.arange(len(outer)), counts), order[np.repeat(first, counts) + within]
