"""Hearst's frame, which three methods share: from block similarities to boundaries."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from segmentation.blocks import Rows, Scores, cosines, summed, term_counts
from segmentation.document import Boundaries, Document
from transcription.languages.base import bare_words

# In words, and then in pseudo-sentences.
PSEUDO_SENTENCE = 20
BLOCK, WIDE_BLOCK, NEAREST = 5, 6, 2
# A text is one story if its wide blocks are never less alike than this.
ONE_STORY = 0.05
# A valley lies below this share of the mean, and at most CUTOFF deviations short of the mean depth.
VALLEY, CUTOFF = 0.75, 1.5
# The cost of moving a boundary to a sentence start, for each word squared.
STRAY = 5e-5


class TermCounts(NamedTuple):
    # A row for each pseudo-sentence, and a row for each sentence.
    pseudo_sentences: sparse.csr_array
    sentences: sparse.csr_array
    # Each term's column in both.
    columns: dict[str, int]


def pseudo_sentences(document: Document, keep: Callable[[str], bool] = bool) -> list[list[str]]:
    """Return the terms of each run of twenty words. `keep` chooses among the bare words."""
    texts = [word.text for sentence in document.sentences for word in sentence.words]
    runs = (texts[n : n + PSEUDO_SENTENCE] for n in range(0, len(texts), PSEUDO_SENTENCE))
    return [
        [term for word in bare_words(" ".join(run)) if keep(word) and (term := document.term(word))]
        for run in runs
    ]


def count_terms(document: Document) -> TermCounts:
    """Count the terms of each pseudo-sentence and of each sentence."""
    pseudo = pseudo_sentences(document)
    counts, columns = term_counts([*pseudo, *map(document.terms, document.sentences)])
    return TermCounts(counts[: len(pseudo)], counts[len(pseudo) :], columns)


def block_similarity(rows: Rows, block: int = BLOCK) -> Scores:
    """Return the cosine of the blocks on either side of each gap between rows."""
    gaps = np.arange(1, rows.shape[0])
    return cosines(summed(rows, gaps - block, gaps), summed(rows, gaps, gaps + block))


def tile(document: Document, counts: Rows, similarity: Scores, sentences: Rows) -> Boundaries:
    """Cut at the deep valleys of `similarity`. `counts` are the pseudo-sentences' plain terms.

    A valley lies anywhere in a sentence, so it moves to the near start that parts them most.
    """
    starts = document.edges[1:-1]
    if len(similarity) < 3:
        return Boundaries({}, [1.0] * len(starts))
    smooth = np.convolve(np.pad(similarity, 1, "edge"), [0.15, 0.7, 0.15], "valid")
    places = PSEUDO_SENTENCE * np.arange(1, len(smooth) + 1)
    cohesion = np.interp(starts, places, smooth).clip(0, 1).tolist()
    # Hearst's cut-off is relative, so it would cut any text, even a single story.
    if block_similarity(counts, WIDE_BLOCK)[1:-1].min() > ONE_STORY:
        return Boundaries({}, cohesion)

    left, right = _climb(smooth), _climb(smooth[::-1])[::-1]
    depths = np.where((left > smooth) & (right > smooth), left + right - 2 * smooth, 0)
    depths[smooth > VALLEY * smooth.mean()] = 0
    valleys = np.argsort(-depths)[: np.count_nonzero(depths)]
    cutoff = depths[valleys].mean() - CUTOFF * depths[valleys].std() if len(valleys) else 0
    confidences: dict[int, float] = {}
    taken, breaks = np.zeros(len(smooth), bool), block_similarity(sentences)
    for gap in valleys[depths[valleys] >= cutoff - 1e-9]:
        if not taken[gap]:
            taken[max(gap - NEAREST + 1, 0) : gap + NEAREST] = True
            sentence = 1 + int((breaks + STRAY * (starts - places[gap]) ** 2).argmin())
            confidences.setdefault(sentence, min(float(depths[gap] / (left + right)[gap]), 1))
    return Boundaries(confidences, cohesion)


def _climb(scores: Scores) -> Scores:
    """Return, for each place, the peak that is reached by going left while the scores rise."""
    is_peak = np.append(True, scores[1:] > scores[:-1])
    return scores[np.maximum.accumulate(np.where(is_peak, np.arange(len(scores)), 0))]
