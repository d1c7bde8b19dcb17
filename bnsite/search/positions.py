"""Where a pattern occurs among stories' terms. Tantivy's own slop is exact only for two terms."""

from collections import Counter
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from bnsite.search.analysis import Analysis
from bnsite.search.patterns import Bag, Chain, Choice, Pattern, Run, Slot
from bnsite.search.syntax import QueryError

# Ends a story, or its words before its headline. No pattern reaches across it.
BREAK, BREAK_WIDTH = b"\n", 100_000
_NEEDLES = {"stem": " {}\t", "form": "\t{}\v", "prefix": "\t{}"}
# Each set of them is counted, so the work doubles with every one.
MOST_OVERLAPPING = 4


class Spans(NamedTuple):
    """The positions of each occurrence's first and last term."""

    firsts: np.ndarray
    lasts: np.ndarray


def pack_terms(analysis: Analysis) -> bytes:
    """Return the terms in the form that `Terms` searches. The marks are those of _NEEDLES."""
    terms = zip(analysis.stems, analysis.forms, analysis.spellings, strict=True)
    return "".join(
        f" {stem}\t{form}\v" + "".join(f"\t{other}" for other in others)
        if others
        else f" {stem}\t{form}\v"
        for stem, form, others in terms
    ).encode()


class Terms:
    """The packed terms of one story or many. Before any BREAK, a term's position is its number."""

    def __init__(self, packed: bytes) -> None:
        self._packed = packed
        self._found: dict[Slot, np.ndarray] = {}

    def find(self, pattern: Pattern) -> Spans:
        """Return where the words are that take part in a match."""
        match pattern:
            case Run(slots):
                return self._run(slots)
            case Bag():
                return self._bag(pattern)
            case Choice(options):
                return _joined([self.find(option) for option in options])
        return self._chain(pattern)

    def offsets_of(self, positions: np.ndarray) -> np.ndarray:
        """Return the byte at which each of these terms starts."""
        starts, every = self._layout
        return starts[np.searchsorted(every, positions)]

    def _run(self, slots: tuple[Slot, ...]) -> Spans:
        firsts = self._positions(slots[0]) if slots else _NONE
        for n, slot in enumerate(slots[1:], 1):
            if len(firsts):
                firsts = firsts[_count(self._positions(slot), firsts + n, 0) > 0]
        return Spans(firsts, firsts + len(slots) - 1)

    def _chain(self, chain: Chain) -> Spans:
        sides = [self.find(side) for side in chain.sides]
        for n, reach in enumerate(chain.reaches):
            sides[n + 1] = _near(sides[n + 1], sides[n], reach)
        for n, reach in reversed(list(enumerate(chain.reaches))):
            sides[n] = _near(sides[n], sides[n + 1], reach)
        return _joined(sides)

    def _bag(self, bag: Bag) -> Spans:
        wanted, width = Counter(bag.slots), len(bag.slots) + bag.reach - 1
        found = {slot: self._positions(slot) for slot in wanted}
        every = windows = _union(list(found.values()))
        # One term cannot fill two slots, so each set of slots needs as many terms (Hall's theorem).
        for group in [*((slot,) for slot in wanted), *_overlapping_sets(found, every)]:
            positions = _union([found[slot] for slot in group])
            windows = windows[_count(positions, windows, width) >= sum(wanted[s] for s in group)]
        inside = every[_count(windows, every - width, width) > 0]
        return Spans(inside, inside)

    def _positions(self, slot: Slot) -> np.ndarray:
        if slot not in self._found:
            needle = _NEEDLES[slot.kind].format(slot.text).encode()
            *before, _ = map(len, self._packed.split(needle))
            self._found[slot] = self._at(before, len(needle)) if before else _NONE
        return self._found[slot]

    def _at(self, gaps: list[int], length: int) -> np.ndarray:
        starts, every = self._layout
        offsets = np.cumsum(np.add(gaps, length)) - length
        return _distinct(every[np.searchsorted(starts, offsets, "right") - 1])

    @cached_property
    def _layout(self) -> tuple[np.ndarray, np.ndarray]:
        """Each term's first byte, and its position."""
        data = np.frombuffer(self._packed, np.uint8)
        starts, breaks = np.flatnonzero(data == ord(" ")), np.flatnonzero(data == ord(BREAK))
        return starts, np.arange(len(starts)) + BREAK_WIDTH * np.searchsorted(breaks, starts)


_NONE = np.zeros(0, np.int64)


def _count(positions: np.ndarray, lows: np.ndarray, width: int) -> np.ndarray:
    """Count the sorted positions from each low to `width` after it."""
    counts: np.ndarray = np.searchsorted(positions, lows + width, "right")
    return counts - np.searchsorted(positions, lows)


def _near(spans: Spans, others: Spans, reach: int) -> Spans:
    """Keep the spans that one of the others is near, but does not overlap."""
    after = _count(np.sort(others.firsts), spans.lasts + 1, reach)
    before = _count(np.sort(others.lasts), spans.firsts - 1 - reach, reach)
    is_near = after + before > 0
    return Spans(spans.firsts[is_near], spans.lasts[is_near])


def _overlapping_sets(found: dict[Slot, np.ndarray], every: np.ndarray) -> list[tuple[Slot, ...]]:
    """Return each set of several of the slots that share a term with another, as a* and and do."""
    if sum(map(len, found.values())) == len(every):
        return []
    positions, counts = np.unique(np.concatenate(list(found.values())), return_counts=True)
    shared = [slot for slot, own in found.items() if _count(own, positions[counts > 1], 0).any()]
    if len(shared) > MOST_OVERLAPPING:
        raise QueryError("Too many of the words before “~” fit the same word. Use fewer *.")
    return [group for size in range(2, len(shared) + 1) for group in combinations(shared, size)]


def _joined(parts: list[Spans]) -> Spans:
    firsts, lasts = (np.concatenate([_NONE, *own]) for own in zip(*parts, strict=True))
    order = np.argsort(firsts, kind="stable")
    return Spans(firsts[order], lasts[order])


def _union(parts: list[np.ndarray]) -> np.ndarray:
    return _distinct(np.sort(np.concatenate([_NONE, *parts]), kind="stable"))


def _distinct(ordered: np.ndarray) -> np.ndarray:
    return ordered[np.flatnonzero(np.diff(ordered, prepend=-1))]
