from collections.abc import Iterator

import numpy as np

from segmentation.blocks import Scores, cosines
from segmentation.document import Boundaries, Document
from segmentation.embeddings import family_of
from segmentation.methods.fusion.features import Features, extract
from segmentation.methods.fusion.labelling import commercial_breaks, kinds_of, with_breaks
from segmentation.methods.fusion.network import log_odds
from segmentation.methods.fusion.weights import Ensemble, ensemble_of

# A boundary that is a sentence out still helps, so one is taken well below even odds.
THRESHOLD = -1.2
# A boundary that is less likely than not falls if the stories beside it are this alike.
SAME_STORY = 0.65
# A text is cut at all only if its boundaries together clear the threshold by this much.
SINGLE_STORY = 2.5
# Added to the log odds: for each second that a pause is longer than the reader's usual one between
# sentences, after a sign-off, and at an event. These are set by judgement, not fitted.
PAUSE_GAIN, LONGEST_PAUSE = 2.0, 1.5
SIGN_OFF_GAIN = 4.0
EVENT_GAINS = {"speaker": 0.7, "music": 2.0, "jingle": 2.0}
EVENT_REACH = 2.5
# The prior on length: a story of fewer words than this pays for each that it lacks.
SHORT, SHORT_COST = 30, 0.04
GUESSED_SHORT_COST = 0.6
# Fewer words than this are an ident or a sign-off.
LEAST_STORY = 20


def fusion(document: Document) -> Boundaries:
    """Find story boundaries, and label adverts and the like, with the trained networks."""
    family = family_of(document.language.code)
    ensembles = ensemble_of(family), ensemble_of(f"{family} kinds")
    return decode(document, extract(document, family), *ensembles)


def decode(
    document: Document, features: Features, for_starts: Ensemble, for_kinds: Ensemble
) -> Boundaries:
    """Run the two ensembles, and choose the boundaries and labels from their log odds."""
    inputs = features.measures, features.embeddings, features.cues
    odds, kind_odds = (
        np.array([log_odds(weights, *inputs) for weights in ensemble], np.float64).mean(0)
        for ensemble in (for_starts, for_kinds)
    )
    odds += _sign_off_odds(document)
    if document.has_times:
        odds += _audio_odds(document)
    breaks = commercial_breaks(document, kind_odds, odds)
    is_likely, odds = odds > 0, _pooled(odds, document)
    starts = _without_fragments(_best_starts(document, odds - THRESHOLD), document, odds)
    starts = [
        start
        for start, alike in _likeness(starts, features)
        if is_likely[start] or alike < SAME_STORY
    ]
    if (odds[starts] - THRESHOLD).sum() < SINGLE_STORY:
        starts = []
    starts = with_breaks(starts, breaks, document)
    chances = 1 / (1 + np.exp(-odds.clip(THRESHOLD)))
    return Boundaries(
        {start: float(chances[start]) for start in starts},
        features.cohesion[1:].clip(0, 1).tolist(),
        kinds_of(document, kind_odds, starts, breaks),
    )


def _sign_off_odds(document: Document) -> Scores:
    """Favour a boundary after a line such as "I'm Helena Brask.", which is rare in training."""
    introduction = document.language.introduction.split()
    odds = np.zeros(len(document.sentences))
    for n, sentence in enumerate(document.sentences[:-1]):
        name = sentence.words[len(introduction) :]
        is_name = 0 < len(name) <= 3 and all(word.text.istitle() for word in name)
        if introduction and is_name and sentence.bare[: len(introduction)] == introduction:
            odds[n : n + 2] += -SIGN_OFF_GAIN, SIGN_OFF_GAIN
    return odds


def _audio_odds(document: Document) -> Scores:
    pauses = np.array([sentence.pause_before for sentence in document.sentences])
    # A short pause is no evidence against: an editor can join two stories as tightly as any words.
    odds = PAUSE_GAIN * (pauses - np.median(pauses[1:])).clip(0, LONGEST_PAUSE)
    starts = np.array([sentence.words[0].start for sentence in document.sentences[1:]])
    for kind, times in document.events.items():
        # An event belongs to the nearest gap between two sentences, if that is near.
        distances = (np.maximum(starts - pauses[1:] - time, time - starts) for time in times)
        near = {1 + int(own.argmin()) for own in distances if own.min() <= EVENT_REACH}
        odds[list(near)] += EVENT_GAINS[kind]
    return odds


def _pooled(odds: Scores, document: Document) -> Scores:
    """Give the likeliest of several neighbouring sentences their whole probability.

    Guessed sentences are left alone: training already lets each of them have the whole of it.
    """
    shares, starts = 1 / (1 + np.exp(-odds)), document.edges[:-1]
    is_free = np.array([False, *(not sentence.is_guessed for sentence in document.sentences[1:])])
    pooled = odds.copy()
    for best in np.argsort(-odds)[: np.count_nonzero(shares > 0.03)]:
        if is_free[best]:
            is_free[best] = False
            near = is_free & (shares < 0.5) & (np.abs(starts - starts[best]) <= SHORT)
            total = min(shares[best] + shares[near].sum(), 0.99)
            pooled[best] = max(odds[best], np.log(total / (1 - total)))
            pooled[near], is_free[near] = -np.inf, False
    return pooled


def _best_starts(document: Document, gains: Scores) -> list[int]:
    """Choose the story starts by dynamic programming, with a prior on length."""
    edges, count = document.edges, len(document.sentences)
    places = np.array([0, *(1 + np.flatnonzero(gains[1:] > 0)), count])
    best, came_from = np.zeros(len(places)), np.zeros(len(places), np.int64)
    for n, place in enumerate(places[1:], 1):
        # Where sentences are guessed, neighbours share the odds of one boundary.
        is_guess = document.sentences[min(place, count - 1)].is_guessed
        lacking = (SHORT - (edges[place] - edges[places[:n]])).clip(0)
        totals = best[:n] - lacking * (GUESSED_SHORT_COST if is_guess else SHORT_COST)
        came_from[n] = totals.argmax()
        best[n] = totals.max() + (gains[place] if place < count else 0)
    starts, n = [], len(places) - 1
    while n := came_from[n]:
        starts.append(int(places[n]))
    return starts[::-1]


def _likeness(starts: list[int], features: Features) -> Iterator[tuple[int, float]]:
    """Pair each start with the cosine of the whole stories on its two sides."""
    stories = np.add.reduceat(features.embeddings, [0, *starts])
    return zip(starts, cosines(stories[:-1], stories[1:]), strict=True)


def _without_fragments(starts: list[int], document: Document, odds: Scores) -> list[int]:
    """Join a recording's ident or sign-off to the neighbour with the weaker boundary.

    Text keeps them apart, as its transcribers do, unless there is only one story beside them.
    """
    edges = [0, *starts, len(document.sentences)]
    lengths = np.diff(document.edges[edges])
    if not document.has_times and (lengths >= LEAST_STORY).sum() > 1:
        return starts
    while len(edges) > 2 and (lengths := np.diff(document.edges[edges])).min() < LEAST_STORY:
        shortest = int(lengths.argmin())
        inner = [n for n in (shortest, shortest + 1) if 0 < n < len(edges) - 1]
        del edges[min(inner, key=lambda n: odds[edges[n]])]
    return edges[1:-1]
