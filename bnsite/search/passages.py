"""Score stories by their best passage: the place where most of a query stands close together."""

from collections.abc import Iterable, Sequence

import numpy as np


def passage_scores(
    query: Iterable[str], stories: Sequence[Sequence[str]], reach: float
) -> np.ndarray:
    """Return each story's score, as a share of the best. Terms may be words or runs of phones.

    A term counts for less the further it is from the place, by 1/e at `reach` terms. Its weight is
    its rarity among these stories alone: all are on the subject, and the rest tells them apart.

    >>> passage_scores("ab", ["ab..", "a..b", "...."], 2).round(1).tolist()
    [1.0, 0.8, 0.0]
    """
    numbers = {term: n for n, term in enumerate(dict.fromkeys(query))}
    # For each story, the place and the number of each of the query's terms in it.
    hits = [
        np.array([(at, numbers[term]) for at, term in enumerate(terms) if term in numbers], int)
        for terms in stories
    ]
    counts = np.zeros(len(numbers))
    for own in filter(len, hits):
        counts[np.unique(own[:, 1])] += 1
    weights = np.log(1 + (len(stories) - counts + 0.5) / (counts + 0.5))
    scores = [_best(own[:, 0], own[:, 1], weights, reach) if len(own) else 0 for own in hits]
    return np.array(scores) / max([*scores, 1e-9])


def _best(places: np.ndarray, terms: np.ndarray, weights: np.ndarray, reach: float) -> float:
    present = np.unique(terms)
    is_term = terms == present[:, None]
    before = np.maximum.accumulate(np.where(is_term, places, -np.inf), 1)
    after = np.minimum.accumulate(np.where(is_term, places, np.inf)[:, ::-1], 1)[:, ::-1]
    distances = np.minimum(places - before, after - places)
    return float((weights[present] @ np.exp(-distances / reach)).max())
