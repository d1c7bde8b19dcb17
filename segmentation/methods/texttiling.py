"""TextTiling (Hearst 1997): stories change where neighbouring blocks share few words."""

from segmentation.document import Boundaries, Document
from segmentation.methods.tiling import block_similarity, count_terms, tile


def texttiling(document: Document) -> Boundaries:
    """Find story boundaries where neighbouring blocks share the fewest terms."""
    counts, sentences, _ = count_terms(document)
    return tile(document, counts, block_similarity(counts), sentences)
