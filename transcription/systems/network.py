"""Align hypotheses into a word network: a row of slots, each with one entry from each."""

from collections.abc import Sequence
from operator import itemgetter

from numpy import float32

from transcription.words import Hypothesis, Word

Slot = list[Word | None]

# NIST's costs, in its precision, whose rounding settles some ties.
SUBSTITUTION, GAP, FILL_EMPTY, PASS_EMPTY = map(float32, (4, 3, 1, 0.001))
# In the order that they win ties.
_PLACE, _INSERT, _SKIP = range(3)
# The best way to have used some words: its cost, its last move in this slot, and how many words
# it has inserted since.
_Way = tuple[float32, int, int]


def word_network(hypotheses: Sequence[Hypothesis]) -> list[Slot]:
    """Align the hypotheses, each in turn, into a row of slots."""
    slots: list[Slot] = [[word] for word in hypotheses[0]]
    for depth, words in enumerate(hypotheses[1:], 1):
        slots = _merge(slots, words, depth)
    return slots


def key_of(word: Word | None) -> str | None:
    """Return what a word is compared by: its text without capitals or punctuation."""
    return word.text.casefold().strip('.,?!;:"') or word.text if word else None


def group_by_word(slot: Slot) -> dict[str | None, Slot]:
    """Group a slot's entries by word. The word that opened the slot is first, and so wins ties."""
    grouped: dict[str | None, Slot] = {key_of(next(filter(None, slot))): []}
    for entry in slot:
        grouped.setdefault(key_of(entry), []).append(entry)
    return grouped


def _merge(slots: list[Slot], words: Hypothesis, depth: int) -> list[Slot]:
    keys = [key_of(word) for word in words]
    table: list[list[_Way]] = [[(GAP * n, _SKIP, n) for n in range(len(words) + 1)]]
    for slot in slots:
        rows = [_through(entry, keys, table[-1]) for entry in group_by_word(slot)]
        table.append([min(ways, key=itemgetter(0)) for ways in zip(*rows, strict=True)])

    merged: list[Slot] = []
    left = list(words)
    for index in reversed(range(len(table))):
        _, move, inserted = table[index][len(left)]
        merged += [[*[None] * depth, left.pop()] for _ in range(inserted)]
        if index:
            merged.append([*slots[index - 1], left.pop() if move == _PLACE else None])
    return merged[::-1]


def _through(entry: str | None, keys: list[str | None], before: list[_Way]) -> list[_Way]:
    """Return the best ways that pass through one entry of a slot."""
    differ, skip = (SUBSTITUTION, GAP) if entry else (FILL_EMPTY, PASS_EMPTY)
    ways = [(before[0][0] + skip, _SKIP, 0)]
    for n, key in enumerate(keys):
        cost, move = min(
            (before[n][0] + (0 if key == entry else differ), _PLACE),
            (ways[n][0] + GAP, _INSERT),
            (before[n + 1][0] + skip, _SKIP),
        )
        ways.append((cost, ways[n][1], ways[n][2] + 1) if move == _INSERT else (cost, move, 0))
    return ways
