"""Tell adverts, teasers, idents and sign-offs from stories, by the odds of their sentences."""

from itertools import pairwise

import numpy as np

from segmentation.blocks import Scores
from segmentation.document import Document
from segmentation.kinds import Kind

# The network's outputs, in order.
LEARNT = (Kind.ADVERT, Kind.TEASER, Kind.IDENT)
# In log odds, summed over words: what starting or ending a commercial break costs.
BREAK_COST = 35.0
# What a boundary's own log odds take from that.
BOUNDARY_GAIN = 4.0
# Added to each sentence's odds of being an advert, since many in a break could be anything.
LEANING = 0.5
# The mean chance of its words at which a stretch of at most so many is a teaser or an ident.
SURE, LONGEST = 0.5, 90
NEAR = 10


def commercial_breaks(document: Document, odds: np.ndarray, boundaries: Scores) -> list[range]:
    """Find the runs of sentences whose odds of being adverts outweigh the cost of two edges."""
    gains = (odds[:, 0].clip(-3, 3) + LEANING) * np.diff(document.edges).clip(max=20)
    costs = BREAK_COST - BOUNDARY_GAIN * boundaries.clip(-5, 2)
    outside, inside, opened = 0.0, -np.inf, 0
    # The runs so far, as a chain of (first, last, earlier ones): outside one, and before this one.
    chain: tuple | None = None
    before: tuple | None = None
    for n, (gain, cost) in enumerate(zip([*gains, 0], [*costs, BREAK_COST], strict=True)):
        if inside - cost > outside:
            outside, chain = inside - cost, (opened, n, before)
        elif outside - cost > inside:
            inside, opened, before = outside - cost, n, chain
        inside += gain
    runs = []
    while chain:
        first, last, chain = chain
        runs.append(range(first, last))
    return runs[::-1]


def with_breaks(starts: list[int], breaks: list[range], document: Document) -> list[int]:
    """Add the commercial breaks' edges to the story starts, and drop starts in or near them."""
    edges = document.edges
    spans = [(edges[run.start] - NEAR, edges[run.stop] + NEAR) for run in breaks]
    kept = {start for start in starts if not any(a <= edges[start] <= b for a, b in spans)}
    own = {edge for run in breaks for edge in (run.start, run.stop)}
    return sorted((kept | own) - {0, len(document.sentences)})


def kinds_of(
    document: Document, odds: np.ndarray, starts: list[int], breaks: list[range]
) -> dict[int, Kind]:
    """Map the first sentence of each stretch that is not a story to that stretch's kind."""
    kinds = {run.start: Kind.ADVERT for run in breaks}
    lengths, chances = np.diff(document.edges), 1 / (1 + np.exp(-odds[:, 1:]))
    for first, last in pairwise([0, *starts, len(lengths)]) if starts else ():
        teaser, ident = np.average(chances[first:last], 0, lengths[first:last])
        if first not in kinds and lengths[first:last].sum() <= LONGEST and teaser + ident > SURE:
            is_last = last == len(lengths)
            kinds[first] = (
                Kind.TEASER if teaser > ident else Kind.SIGN_OFF if is_last else Kind.IDENT
            )
    return kinds
