"""The phone confusion matrix, and the edit distance whose costs it gives."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import groupby
from math import exp, log

from rapidfuzz.distance import Levenshtein

NOTHING = "-"
# Height, backness, rounding.
_VOWELS = {
    "i": (0, 0, 0), "y": (0, 0, 1), "ɪ": (0.7, 0.3, 0), "e": (1.3, 0, 0), "ø": (1.3, 0, 1),
    "ɛ": (2, 0, 0), "æ": (2.6, 0.2, 0), "a": (3, 1, 0), "ə": (1.6, 1, 0), "ɤ": (1.3, 2, 0),
    "ɔ": (2.2, 2, 1), "o": (1.4, 2, 1), "ʊ": (0.7, 1.7, 1), "u": (0, 2, 1),
}  # fmt: skip
# Place from lips to glottis, manner from stop to glide, voice.
_CONSONANTS = {
    "p": (0, 0, 0), "b": (0, 0, 1), "t": (2, 0, 0), "d": (2, 0, 1), "k": (4, 0, 0), "g": (4, 0, 1),
    "ʔ": (5, 0, 0), "ʧ": (3, 0.5, 0), "ʤ": (3, 0.5, 1), "f": (0.5, 1, 0), "v": (0.5, 1, 1),
    "θ": (1.3, 1, 0), "ð": (1.3, 1, 1), "s": (2, 1, 0), "z": (2, 1, 1), "ʃ": (3, 1, 0),
    "ʒ": (3, 1, 1), "x": (4, 1, 0), "h": (5, 1, 0), "m": (1, 2, 1), "n": (2, 2, 1),
    "ɲ": (2.7, 2, 1), "ŋ": (3, 2, 1), "l": (2, 3, 1), "r": (2.8, 3, 1), "w": (0.5, 3.5, 1),
    "j": (3, 4, 1),
}  # fmt: skip
_GLIDES = ({"j", "i"}, {"j", "ɪ"}, {"w", "u"}, {"w", "ʊ"}, {"w", "v"})
_WEAK = set(_VOWELS) | set("hjwʔr")
# Phones that are often confused share a letter, for a first rough search.
_BROAD = {
    ord(phone): group[0]
    for group in "iɪyj eɛø aæəɤ oɔ uʊw pb td kgʔ ʧʤʃʒ fv θð sz hx nɲŋ".split()
    for phone in group
}
# What a misheard name keeps: its consonants, with the closest ones taken as the same.
_CLASS_OF = {
    phone: group[0] for group in "pb td kg ʧʤʃʒ fv sz nɲŋ m l r".split() for phone in group
} | {"θ": "t", "ð": "t", "x": "k"}
CONSONANT_CLASSES = sorted(set(_CLASS_OF.values()))
# The prior counts for as much as this many sightings of each phone.
PRIOR_COUNT = 200


def broad(phones: str) -> str:
    """Replace each phone by its broad class, so that easily confused phones are equal."""
    return phones.translate(_BROAD)


def consonants(phones: str) -> str:
    """Return the classes of the consonants, without glides or repeats.

    >>> consonants("kariko"), consonants("gærɪkko")
    ('krk', 'krk')
    """
    strong = (_CLASS_OF.get(p, p) for p in phones if p in _CLASS_OF or p not in _WEAK)
    return "".join(phone for phone, _ in groupby(strong))


def count_confusions(pairs: Iterable[tuple[str, str]]) -> dict[str, int]:
    """Count how often each phone was recognised as each other one.

    `pairs` are (reference, hypothesis) pronunciations. A key is the two phones as two characters.
    """
    counts: Counter[str] = Counter()
    for reference, hypothesis in pairs:
        for step in Levenshtein.opcodes(reference, hypothesis):
            old, new = (
                reference[step.src_start : step.src_end],
                hypothesis[step.dest_start : step.dest_end],
            )
            width = max(len(old), len(new))
            counts.update(
                map(str.__add__, old.ljust(width, NOTHING), new.ljust(width, NOTHING), strict=True)
            )
    return dict(counts)


class Confusions:
    """Costs are log odds against recognising a phone correctly. Counts move them from the prior."""

    def __init__(self, counts: Mapping[str, int]) -> None:
        self._counts = counts
        self._typical = max((n for pair, n in counts.items() if pair[0] == pair[1]), default=0) / 3
        self.cost = cache(self._cost)

    def distance(self, reference: str, hypothesis: str) -> float:
        """Return the edit distance between two pronunciations, at the matrix's costs.

        >>> Confusions({}).distance("pat", "bat") < Confusions({}).distance("pat", "lat")
        True
        """
        cost = self.cost
        insertions = [cost(NOTHING, phone) for phone in hypothesis]
        row = [0.0]
        for insertion in insertions:
            row.append(row[-1] + insertion)
        for phone in reference:
            deletion = cost(phone, NOTHING)
            above, row = row, [row[0] + deletion]
            for n, other in enumerate(hypothesis):
                swap = above[n] + cost(phone, other)
                row.append(min(swap, above[n + 1] + deletion, row[n] + insertions[n]))
        return row[-1]

    def _cost(self, reference: str, hypothesis: str) -> float:
        if reference == hypothesis:
            return 0
        right = self._typical if reference == NOTHING else self._counts.get(reference * 2, 0)
        wrong = self._counts.get(reference + hypothesis, 0) + PRIOR_COUNT * exp(
            -_prior(reference, hypothesis)
        )
        return max(1, log((right + PRIOR_COUNT) / wrong))


def _prior(reference: str, hypothesis: str) -> float:
    pair = {reference, hypothesis}
    if NOTHING in pair:
        return 4 if pair & _WEAK else 5.5
    if pair <= _VOWELS.keys():
        return 2 + 0.6 * _apart(_VOWELS[reference], _VOWELS[hypothesis], (1, 1, 0.5))
    if pair <= _CONSONANTS.keys():
        return min(8, 3 + _apart(_CONSONANTS[reference], _CONSONANTS[hypothesis], (0.7, 1.5, 1)))
    return 2.5 if pair in _GLIDES else 8


def _apart(a: tuple[float, ...], b: tuple[float, ...], scales: tuple[float, ...]) -> float:
    return sum(abs(x - y) * scale for x, y, scale in zip(a, b, scales, strict=True))
