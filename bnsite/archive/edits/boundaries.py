"""Lay confirmed repeats and people's story edits over the machine's boundaries.

An edit says only what the person said, so each can be undone alone.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple, Self

from bnsite.archive.edits.anchors import Anchor, locate
from bnsite.archive.edits.corrections import CorrectedWords
from segmentation.kinds import Kind
from transcription.words import Hypothesis, Seconds, middle

# A machine's boundary that is this near to a person's or a repeat's is taken for the same one.
SAME_PLACE: Seconds = 3


class Action(StrEnum):
    SPLIT = "split"
    MERGE = "merge"
    MOVE = "move"
    RENAME = "rename"
    LABEL = "label"


class Source(StrEnum):
    """What put a boundary there."""

    MACHINE = "machine"
    REPEAT = "repeat"
    PERSON = "person"


@dataclass(frozen=True)
class Boundary:
    """Where a story starts."""

    start: Seconds
    # None unless the segmenter found it.
    confidence: float | None = None
    # Blank where the headline is drawn from the words.
    title: str = ""
    # Blank unless a person has said it.
    kind: str = ""
    source: Source = Source.MACHINE

    @property
    def opens_repeat(self) -> bool:
        return self.source == Source.REPEAT and self.kind not in ("", Kind.STORY)


class Airing(NamedTuple):
    """One airing of an advert or the like that an admin has confirmed."""

    start: Seconds
    end: Seconds
    kind: str


@dataclass(frozen=True)
class Statement:
    """One thing that a person said about a story."""

    action: Action
    # The story as they saw it: where it started, where the next did, and what had put its start.
    start: Anchor
    end: Anchor
    source: Source
    # Where it is split, or its start is moved to.
    at: Anchor | None = None
    # The headline or the kind, and the written headline that it had.
    value: str = ""
    was: str = ""

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        """Read what `to_json` wrote."""
        start, end = Anchor.from_json(stored["start"]), Anchor.from_json(stored["end"])
        at = Anchor.from_json(stored["at"]) if stored["at"] else None
        action, source = Action(stored["action"]), Source(stored["source"])
        return cls(action, start, end, source, at, stored["value"], stored["was"])

    def to_json(self) -> dict[str, Any]:
        """Return it as it is stored."""
        return {
            name: value.to_json() if isinstance(value, Anchor) else value
            for name, value in vars(self).items()
        }


def with_repeats(boundaries: Iterable[Boundary], airings: Iterable[Airing]) -> list[Boundary]:
    """Return the boundaries with each airing as a story of its own."""
    current = list(boundaries)
    for start, end, kind in airings:

        def is_outside(boundary: Boundary, start: Seconds = start, end: Seconds = end) -> bool:
            margin = SAME_PLACE if boundary.source == Source.MACHINE else 0
            return not start - margin <= boundary.start < end + margin

        own = Boundary(start, kind=kind, source=Source.REPEAT), Boundary(end, source=Source.REPEAT)
        current = sorted([*filter(is_outside, current), *own], key=lambda one: one.start)
    return current


class EditedBoundaries:
    """The boundaries among some words, with people's statements applied in turn."""

    def __init__(
        self, words: Hypothesis, corrected: CorrectedWords, found: Sequence[Boundary]
    ) -> None:
        self._words, self._corrected = words, corrected
        # By the index of each story's first word. Of several at one word, the last has the words.
        self._at = {0: found[0] if found else Boundary(0)}
        for boundary in found[1:]:
            self._at[self._index(corrected.start_now(boundary.start))] = boundary
        self._at.pop(len(words), None)
        # For each story that has come to start later than its headline was given for, that word.
        self._titled_from: dict[int, int] = {}

    def stories(self) -> list[tuple[Boundary, Hypothesis]]:
        """Return each story's boundary and words."""
        return [(self._at[n], self._words[n : self._end_of(n)]) for n in sorted(self._at)]

    def apply(self, said: Statement, created: datetime) -> None:
        """Apply one more statement, which was made at that time."""
        start, end = self._place(said.start, created), self._place(said.end, created)
        if not self._words:
            return
        if said.action == Action.MERGE:
            self._merge(said, start)
        elif said.at:
            at = self._place(said.at, created)
            moved = self._take(said, start) if said.action == Action.MOVE else None
            self._split(said, at, moved, (start, end))
        elif start < end and said.action == Action.RENAME:
            self._rename(said, start, end)
        elif start < end:
            self._label(said, start, end)

    def _merge(self, said: Statement, start: int) -> None:
        at = self._near(start)
        if at and (gone := self._take(said, start)):
            previous = self._at[first := self._start_of(at)]
            # News that is joined to an advert must not be hidden with it.
            kind = previous.kind if previous.kind == gone.kind else ""
            self._at[first] = replace(previous, title=previous.title or gone.title, kind=kind)

    def _take(self, said: Statement, start: int) -> Boundary | None:
        """Remove and return the boundary that a person saw at this word, if it is still there."""
        at = self._near(start)
        if not at or (at != start and said.source == Source.PERSON):
            return None
        # A repeat that was confirmed since keeps its edges, or it could not be hidden.
        if self._at[at].source == Source.REPEAT != said.source:
            return None
        return self._at.pop(at)

    def _split(
        self, said: Statement, at: int, moved: Boundary | None, seen: tuple[int, int]
    ) -> None:
        if at == len(self._words):
            return
        near = self._near(at)
        # The segmenter may since have found this boundary itself, a word or two away.
        is_new = near and all(abs(near - at) < abs(near - edge) for edge in seen)
        self._return_titles(min(near, at) if near and is_new else at)
        same = self._at.get(at)
        if near and is_new and self._at[near].source == Source.MACHINE:
            same = self._at.pop(near)
        outer = self._at[self._start_of(at)]
        if outer.opens_repeat and said.source != Source.REPEAT and not moved:
            self._at[at] = replace(outer, title=outer.title if same is outer else "")
            return
        kept = moved or same or Boundary(0)
        title = kept.title or (same.title if same else "")
        self._at[at] = Boundary(self._words[at].start, None, title, kept.kind, Source.PERSON)

    def _rename(self, said: Statement, start: int, end: int) -> None:
        at = self._story_for(start, end)
        if self._at[at].title != said.was:
            self._return_titles(min(at, start))
        is_others = self._at[at].title not in ("", said.was)
        is_joined = said.source == Source.MACHINE and at != self._near(start)
        # Where the story has been joined to the one before, the headline brings its start back.
        if said.value and at < start and (is_others or is_joined):
            at = self._restore(start)
        self._at[at] = replace(self._at[at], title=said.value)
        if at > start and not self._at[self._start_of(start)].opens_repeat:
            self._titled_from[at] = start

    def _return_titles(self, cut: int) -> None:
        """Give a headline back to its first words, if it would be cut off from them at this one."""
        for at, start in list(self._titled_from.items()):
            if start < cut <= at and at in self._at and (title := self._at[at].title):
                self._at[at] = replace(self._at[at], title="")
                first = self._at[self._restore(start)]
                self._at[start] = replace(first, title=first.title or title)
                del self._titled_from[at]

    def _label(self, said: Statement, start: int, end: int) -> None:
        first, hides = self._story_for(start, end), said.value not in ("", Kind.STORY)
        # Only what the person saw is hidden, whatever has been joined to it.
        is_joined = first < start and first != self._near(start)
        if is_joined and (hides or said.source == Source.MACHINE):
            first = self._restore(start)
        if hides and end < len(self._words) and (self._near(end) or 0) <= first:
            self._restore(end)
        for at, boundary in self._at.items():
            is_inside = 2 * self._shared(at, start, end) > self._end_of(at) - at
            if at == first or (is_inside and not boundary.opens_repeat):
                self._at[at] = replace(boundary, kind=said.value)

    def _story_for(self, start: int, end: int) -> int:
        """Return the start of the story that stands for the words from `start` up to `end`."""

        def rank(at: int) -> tuple[bool, bool, int]:
            shared = self._shared(at, start, end)
            # A repeat that has been cut out of a story is not that story.
            is_it = shared > (0.8 * (end - start) if self._at[at].opens_repeat else 0)
            return is_it, is_it and at == near, shared

        near = self._near(start)
        return max(sorted(self._at), key=rank)

    def _restore(self, at: int) -> int:
        self._at.setdefault(at, Boundary(self._words[at].start))
        return at

    def _near(self, index: int) -> int | None:
        """Return the boundary at this word or else the nearest that may stand for it."""
        if index in self._at or index == len(self._words):
            return index if index in self._at else None
        time = self._words[index].start
        others = (at for at, boundary in self._at.items() if boundary.source != Source.PERSON)
        distances = [(abs(self._words[at].start - time), at) for at in others]
        return min(distances)[1] if distances and min(distances)[0] <= SAME_PLACE else None

    def _place(self, anchor: Anchor, created: datetime) -> int:
        index = locate(self._words, anchor).first
        if index == len(self._words):
            return index
        time = self._corrected.past_typed_words(self._words[index].start, since=created)
        return index if time == self._words[index].start else self._index(time)

    def _index(self, time: Seconds) -> int:
        # By the words' middles, since a repeat's edge may fall within a word.
        return bisect_left(self._words, time, key=middle)

    def _start_of(self, index: int) -> int:
        return max(at for at in self._at if at <= index)

    def _end_of(self, index: int) -> int:
        return min((at for at in self._at if at > index), default=len(self._words))

    def _shared(self, at: int, start: int, end: int) -> int:
        return min(self._end_of(at), end) - max(at, start) if at < end else 0
