"""Languages that sound too much alike to be told apart by ear."""

from collections.abc import Iterable

import numpy as np

from transcription.languages.base import bare_words
from transcription.languages.names import CODES

Families = tuple[tuple[str, ...], ...]
RELATIVES: Families = (("ms", "id"), ("hi", "ur"), ("no", "nn"), ("hr", "bs", "sr"))
# A single phrase does not tell these apart either, though a whole chunk does.
ALIKE_IN_PHRASES: Families = (*RELATIVES, ("et", "fi"))
# In Zipf units (powers of ten): the floor on a word's frequency, and the cap on its evidence.
RARE, MOST_EVIDENCE = 3, 2
# A smaller difference between two word lists comes of their sources, not of the languages.
LEAST_EVIDENCE = 0.9


def relatives_of(code: str) -> tuple[str, ...]:
    """Return the languages that sound like this one, itself included."""
    return next((family for family in RELATIVES if code in family), (code,))


def merge_relatives(
    probabilities: np.ndarray, preferred: str = "", families: Families = RELATIVES
) -> np.ndarray:
    """Give each family's probability to one of its members. The last axis is that of CODES."""
    merged = probabilities.copy()
    for family in families:
        columns = [CODES.index(code) for code in family]
        merged[..., columns] = 0
        target = CODES.index(preferred) if preferred in family else columns[0]
        merged[..., target] = probabilities[..., columns].sum(-1)
    return merged


def malay_odds(texts: Iterable[str]) -> float:
    """Return the log odds, to base ten, that these words are Malay and not Indonesian.

    >>> malay_odds(["Kerajaan akan membina hospital kerana wang sudah ada."]) > 0
    True
    >>> malay_odds(["Pemerintah bisa membangun kantor karena uang sudah ada."]) > 0
    False
    """
    from wordfreq import zipf_frequency

    ratios = (
        zipf_frequency(word, "ms", minimum=RARE) - zipf_frequency(word, "id", minimum=RARE)
        for word in {word for text in texts for word in bare_words(text)}
    )
    return float(
        sum(
            np.clip(ratio, -MOST_EVIDENCE, MOST_EVIDENCE)
            for ratio in ratios
            if abs(ratio) > LEAST_EVIDENCE
        )
    )
