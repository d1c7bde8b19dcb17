"""Merge what a person typed with what others have changed since that person saw the words."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import NamedTuple

from bnsite.archive.edits.anchors import ALIKE, likeness


class Change(NamedTuple):
    """`texts` in place of the words from `first` up to `last`."""

    first: int
    last: int
    texts: list[str]


class Clash(NamedTuple):
    """What each of two people put in one place."""

    theirs: list[str]
    mine: list[str]


@dataclass
class Merge:
    """The words with both sides' changes. Where those clash, it has the typed ones."""

    texts: list[str] = field(default_factory=list)
    # For each word, whether the person saw or typed it.
    is_seen: list[bool] = field(default_factory=list)
    # What turns the words as they are now into `texts`.
    changes: list[Change] = field(default_factory=list)
    clashes: list[Clash] = field(default_factory=list)


def merge(seen: list[str], typed: list[str], now: list[str]) -> Merge:
    """Merge two versions of the words that were `seen`. The same change on both sides is one."""
    my_changes, their_changes = changes(seen, typed), changes(seen, now)
    result, at, clashed_until = Merge(), 0, -1
    if typed == now:
        return Merge(typed, [True] * len(typed))
    for first, last in _regions([*my_changes, *their_changes], len(seen)):
        base = seen[first:last]
        mine, theirs = (_applied(seen, own, first, last) for own in (my_changes, their_changes))
        if mine in (base, theirs):
            result.texts += theirs
            result.is_seen += [mine == theirs] * len(theirs)
        else:
            if theirs != base:
                earlier = result.clashes.pop() if clashed_until == first else Clash([], [])
                result.clashes.append(Clash(earlier.theirs + theirs, earlier.mine + mine))
                clashed_until = last
            result.texts += mine
            result.is_seen += [True] * len(mine)
            result.changes.append(Change(at, at + len(theirs), mine))
        at += len(theirs)
    return result


def changes(old: list[str], new: list[str]) -> list[Change]:
    """Return the changes from `old` to `new`."""
    return [Change(a, b, new[c:d]) for tag, a, b, c, d in opcodes(old, new) if tag != "equal"]


def opcodes(old: list[str], new: list[str]) -> Iterator[tuple[str, int, int, int, int]]:
    """Yield difflib's opcodes, but word by word as far as the changed words pair off."""
    for tag, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        tail = []
        while tag == "replace" and a < b and c < d:
            if b - a == d - c or likeness(old[a], new[c]) >= ALIKE:
                yield tag, a, a + 1, c, c + 1
                a, c = a + 1, c + 1
            elif likeness(old[b - 1], new[d - 1]) >= ALIKE:
                b, d = b - 1, d - 1
                tail.append((tag, b, b + 1, d, d + 1))
            else:
                break
        if c == d:
            yield from ((tag, n, n + 1, c, d) for n in range(a, b))
        else:
            yield tag, a, b, c, d
        yield from reversed(tail)


def _regions(every: list[Change], length: int) -> Iterator[tuple[int, int]]:
    """Divide the words, and the places between them, as finely as cuts no change in two."""
    inner = {n for change in every for n in range(change.first + 1, change.last)}
    edges = [n for n in range(length + 1) if n not in inner]
    for n, edge in enumerate(edges):
        yield edge, edge
        if edge < length:
            yield edge, edges[n + 1]


def _applied(seen: list[str], own: list[Change], first: int, last: int) -> list[str]:
    """Return one side's version of a region."""
    texts = seen[first:last]
    for change in reversed(own):
        is_on_edge = change.first == change.last and change.first in (first, last)
        if first <= change.first and change.last <= last and is_on_edge == (first == last):
            texts[change.first - first : change.last - first] = change.texts
    return texts
