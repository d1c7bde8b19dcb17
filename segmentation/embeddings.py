"""What a text means, as a unit vector."""

from collections.abc import Sequence

import numpy as np

# Vectors compare only within a family.
EMBEDDERS = {
    "english": "sentence-transformers/all-MiniLM-L6-v2",
    "multilingual": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
WIDTH = 384
# In words. The encoders read no further than 256 tokens.
PASSAGE = 180
# The cosine at which two texts report the same event.
SAME_EVENT = 0.55


def family_of(language: str) -> str:
    return "english" if language == "en" else "multilingual"


def embed(texts: Sequence[str], family: str, gpu: bool = True) -> np.ndarray:
    """Embed each text as the mean of its tokens' vectors, scaled to unit length."""
    from segmentation.encoders import text_encoder

    vectors = np.zeros((len(texts), WIDTH), np.float32)
    for number, _, rows in text_encoder(EMBEDDERS[family], gpu=gpu).encode(texts):
        vectors[number] = rows.mean(0)
    return _unit(vectors)


def embed_stories(stories: Sequence[Sequence[str]], family: str) -> np.ndarray:
    """Embed each story, given as its words, as the mean of its passages' vectors."""
    counts = [-(-len(words) // PASSAGE) for words in stories]
    passages = [
        " ".join(words[n * len(words) // count : (n + 1) * len(words) // count])
        for words, count in zip(stories, counts, strict=True)
        for n in range(count)
    ]
    return _unit(np.add.reduceat(embed(passages, family), np.cumsum([0, *counts[:-1]])))


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
