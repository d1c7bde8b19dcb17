"""What the network sees at the start of each sentence."""

from dataclasses import dataclass
from zlib import crc32

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import sparse

from segmentation.blocks import Rows, Scores, by_rarity, cosines, summed, term_counts
from segmentation.document import Document
from segmentation.embeddings import embed

# Block lengths, in words.
SCALES = (1, 25, 50, 100, 200, 400)
# Cue words are hashed, so the weights are of a fixed size and hold no text.
CUE_BUCKETS = 4096
# In sentences. The mean of fewer than this says more about their story than about the programme.
SHARED_AFTER = 50
LINK_REACHES = (3, 8, 20)


@dataclass(frozen=True)
class Features:
    """Each has a row for each sentence."""

    measures: np.ndarray
    embeddings: np.ndarray
    cues: sparse.csr_array
    cohesion: Scores


def extract(document: Document, family: str) -> Features:
    """Compute the network's inputs for each sentence."""
    sentences, edges = document.sentences, document.edges
    lengths = np.diff(edges)
    embeddings = embed([" ".join(sentence.bare) for sentence in sentences], family)
    counts, _ = term_counts([document.terms(sentence) for sentence in sentences])
    sizes = np.sqrt(lengths, dtype=np.float32)[:, None]
    semantic = _similarities(embeddings * sizes, edges)
    # What a whole programme shares, such as its presenter's chatter, ties no story together.
    shared = embeddings.sum(0) / (len(embeddings) + SHARED_AFTER)
    distinct = _similarities((embeddings - shared) * sizes, edges) + _links(embeddings - shared)
    lexical = [np.sqrt(scores) for scores in _similarities(by_rarity(counts), edges)]
    shape = [
        np.log(lengths),
        np.log1p(counts.sum(1)),
        np.log1p(np.minimum(edges[:-1], 150)),
        np.log1p(np.minimum(edges[-1] - edges[:-1], 150)),
        [sentence.is_guessed for sentence in sentences],
        [sentence.words[-1].text.endswith("?") for sentence in sentences],
    ]
    measures = np.array(
        [*semantic, *distinct, *lexical, *_chains(counts, edges), *shape], np.float32
    ).T
    return Features(measures, embeddings, _cues(document, family), semantic[SCALES.index(50)])


def _similarities(rows: Rows, edges: np.ndarray) -> list[Scores]:
    """Return the cosines across each sentence's start, and between it and its surroundings."""
    here = np.arange(len(edges) - 1)

    def before(words: int) -> Rows:
        return summed(rows, np.searchsorted(edges, edges[:-1] - words, "right") - 1, here)

    def after(words: int, skipped: int = 0) -> Rows:
        firsts = here + skipped
        return summed(rows, firsts, np.searchsorted(edges, edges[firsts] + words))

    across = [cosines(before(words), after(words)) for words in SCALES]
    uneven = [cosines(before(a), after(b)) for a, b in ((25, 100), (100, 25))]
    around = [
        cosines(rows, side) for words in (30, 120) for side in (before(words), after(words, 1))
    ]
    return across + uneven + around


def _links(vectors: np.ndarray) -> list[Scores]:
    """Return each sentence's best match before and after it, and the best across its start."""
    count, results = len(vectors), []
    back, ahead, over = np.zeros((3, count))
    for distance in range(1, LINK_REACHES[-1] + 1):
        if distance < count:
            matches = (vectors[:-distance] * vectors[distance:]).sum(1)
            back[distance:] = np.maximum(back[distance:], matches)
            ahead[:-distance] = np.maximum(ahead[:-distance], matches)
            spans = sliding_window_view(np.pad(matches, (distance, distance - 1)), distance)
            over = np.maximum(over, spans.max(1))
        if distance in LINK_REACHES:
            results += [back.copy(), ahead.copy(), over]
    return results


def _chains(counts: sparse.csr_array, edges: np.ndarray) -> list[Scores]:
    """Count the lexical chains that begin in, end in, and pass over each sentence's start."""
    rows, terms = counts.nonzero()
    order = np.lexsort((rows, terms))
    rows, terms, size = rows[order], terms[order], counts.shape[0]
    total = np.bincount(rows, minlength=size) + 1
    results = []
    for reach in (60, 250):
        links = (terms[1:] == terms[:-1]) & (np.diff(edges[rows]) <= reach)
        goes_on, comes_from = (
            np.append(links, False)[: len(rows)],
            np.append(False, links)[: len(rows)],
        )
        for chosen in (goes_on & ~comes_from, comes_from & ~goes_on, comes_from):
            results.append(np.bincount(rows[chosen], minlength=size) / total)
        steps = np.bincount(rows[goes_on] + 1, minlength=size + 1)
        steps -= np.bincount(rows[comes_from] + 1, minlength=size + 1)
        results.append(np.log1p(steps.cumsum()[:size]))
    return results


def _cues(document: Document, family: str) -> sparse.csr_array:
    """Hash each sentence's first, last and function words. These are learnt for English only."""
    rows, buckets = [], []
    for row, sentence in enumerate(document.sentences if family == "english" else ()):
        words = sentence.bare
        cues = {f"^{words[:1]}", f"^{words[:2]}", f"${words[-1:]}", f"${words[-2:]}"}
        cues |= document.language.stop_words.intersection(words)
        rows += [row] * len(cues)
        buckets += sorted(crc32(cue.encode()) % CUE_BUCKETS for cue in cues)
    shape = len(document.sentences), CUE_BUCKETS
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, buckets)), shape)
