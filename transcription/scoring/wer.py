"""Word errors. The reference always comes first."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein


@dataclass(frozen=True)
class WordErrors:
    substitutions: int = 0
    deletions: int = 0
    insertions: int = 0
    reference_words: int = 0

    def __add__(self, other: WordErrors) -> WordErrors:
        return WordErrors(*(mine + vars(other)[name] for name, mine in vars(self).items()))

    @property
    def total(self) -> int:
        return self.substitutions + self.deletions + self.insertions

    @property
    def rate(self) -> float | None:
        return self.total / self.reference_words if self.reference_words else None


def word_errors(reference: Sequence[str], hypothesis: Sequence[str]) -> WordErrors:
    """Count the fewest edits that turn the reference into the hypothesis.

    >>> word_errors("the ferry strike is over".split(), "the fairy strike over".split()).rate
    0.4
    """
    edits = Counter(edit.tag for edit in Levenshtein.editops(reference, hypothesis))
    return WordErrors(edits["replace"], edits["delete"], edits["insert"], len(reference))


def differences(
    reference: Sequence[str], hypothesis: Sequence[str]
) -> Iterator[tuple[Sequence[str], Sequence[str]]]:
    """Yield the (reference, hypothesis) words of each stretch between matches."""
    ref = hyp = 0
    for match in Levenshtein.editops(reference, hypothesis).as_matching_blocks():
        if match.a > ref or match.b > hyp:
            yield reference[ref : match.a], hypothesis[hyp : match.b]
        ref, hyp = match.a + match.size, match.b + match.size
