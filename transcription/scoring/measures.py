"""Measures besides the word error rate. Most return counts, to be pooled and then divided."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from transcription.scoring.pairing import Pair

# A longer difference is skipped or unscripted speech, not a mishearing.
LONGEST_CONFUSION = 3


class Stretch(NamedTuple):
    """The words of each side between two correct words."""

    reference: tuple[str, ...]
    hypothesis: tuple[str, ...]


class ErrorCount(NamedTuple):
    errors: int
    # What to divide by for a rate.
    total: int


def reference_texts(pairs: Iterable[Pair]) -> list[str]:
    return [pair.reference for pair in pairs if pair.reference]


def hypothesis_texts(pairs: Iterable[Pair]) -> list[str]:
    """Return the hypothesis's words, with any optional ones that it left out."""
    return [word for p in pairs if (word := p.reference if p.kind == "C" else p.hypothesis)]


def stretches(pairs: Iterable[Pair]) -> Iterator[Stretch]:
    """Yield each run of errors."""
    for is_correct, run in groupby(pairs, lambda pair: pair.kind == "C"):
        if not is_correct:
            own = list(run)
            yield Stretch(tuple(reference_texts(own)), tuple(hypothesis_texts(own)))


def character_errors(pairs: Sequence[Pair]) -> ErrorCount:
    """Count character edits, out of the reference's length with spaces between its words."""
    ref, hyp = " ".join(reference_texts(pairs)), " ".join(hypothesis_texts(pairs))
    return ErrorCount(Levenshtein.distance(ref, hyp, score_hint=len(ref) // 20), len(ref))


def term_errors(pairs: Sequence[Pair], is_term: Callable[[str], bool]) -> ErrorCount:
    """Count how far the terms' frequencies differ, wherever the terms stand."""
    ref, hyp = (
        Counter(filter(is_term, words))
        for words in (reference_texts(pairs), hypothesis_texts(pairs))
    )
    return ErrorCount((ref - hyp).total() + (hyp - ref).total(), ref.total())


def errors_on(pairs: Iterable[Pair], is_wanted: Callable[[str], bool]) -> ErrorCount:
    """Count how many of the reference's wanted words were substituted or deleted."""
    kinds = [pair.kind for pair in pairs if pair.reference and is_wanted(pair.reference)]
    return ErrorCount(len(kinds) - kinds.count("C"), len(kinds))


def weighted_rate(
    wrong: Counter[Stretch], reference: Counter[str], weight: Callable[[str], float]
) -> float | None:
    """Return the weighted error rate, in which a run of errors costs its heavier side's weight."""
    cost = sum(count * max(sum(map(weight, side)) for side in own) for own, count in wrong.items())
    whole = sum(count * weight(word) for word, count in reference.items())
    return cost / whole if whole else None
