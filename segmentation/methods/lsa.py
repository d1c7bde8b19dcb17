"""TextTiling's comparison in a truncated SVD space, where words that occur together are close."""

import numpy as np
from scipy.sparse.linalg import svds

from segmentation.blocks import by_rarity, summed
from segmentation.document import Boundaries, Document
from segmentation.methods.tiling import block_similarity, count_terms, tile

FEWEST_DIMENSIONS, MOST_DIMENSIONS = 10, 200


def lsa(document: Document) -> Boundaries:
    """Find story boundaries by TextTiling in a latent semantic space."""
    counts, sentences, _ = count_terms(document)
    rows, sentences = by_rarity(counts), by_rarity(sentences)
    dimensions = int(np.clip(rows.shape[0] // 4, FEWEST_DIMENSIONS, MOST_DIMENSIONS))
    if dimensions < min(rows.shape):
        # Twenty words are too few to show which occur together, so the space is learnt from pairs.
        firsts = np.arange(rows.shape[0])
        _, _, axes = svds(summed(rows, firsts, firsts + 2), dimensions, rng=0)
        rows = rows @ axes.T
    return tile(document, counts, block_similarity(rows), sentences)
