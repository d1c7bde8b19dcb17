"""Find a place in a transcript again, after its times have shifted and its words have changed."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any, NamedTuple, Self

from rapidfuzz.distance import Indel

from transcription.words import Hypothesis, Seconds, Word, middle, within

# The number of words that are kept on each side of a place.
CONTEXT = 3
# Two transcripts never time one word further apart than this.
DRIFT: Seconds = 1.5
# Words with less than this share of their letters in common are different words.
ALIKE = 0.5
# Several words are taken for one if, joined, they have more than this share of its letters.
JOINED = 0.8
# What a pair of words scores. A neighbour scores most, so that an edit never takes it for its own.
SAME_NEIGHBOUR, SAME, SIMILAR, COST_A_SECOND = 1.3, 1.0, 0.7, 0.2


@dataclass(frozen=True)
class Anchor:
    """Some words and their neighbours, as a person saw them. With no words, it lies between two."""

    before: Hypothesis
    words: Hypothesis
    after: Hypothesis
    start: Seconds
    end: Seconds

    @classmethod
    def around(cls, words: Hypothesis, first: int, last: int) -> Self:
        """Return the anchor of `words[first:last]`."""
        own = words[first:last]
        start = words[first].start if first < len(words) else words[-1].end if words else 0
        before, after = words[max(first - CONTEXT, 0) : first], words[last : last + CONTEXT]
        return cls(before, own, after, start, own[-1].end if own else start)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        """Read what `to_json` wrote."""
        before, words, after = (
            [Word(str(text), float(start), float(end), 1) for text, start, end in stored[part]]
            for part in ("before", "words", "after")
        )
        return cls(before, words, after, float(stored["start"]), float(stored["end"]))

    def to_json(self) -> dict[str, Any]:
        """Return it as it is stored, with [text, start, end] for each word."""
        parts = {"before": self.before, "words": self.words, "after": self.after}
        rows = {name: [[w.text, w.start, w.end] for w in own] for name, own in parts.items()}
        return {**rows, "start": self.start, "end": self.end}


class Place(NamedTuple):
    """Where an anchor is now: at `words[first:last]`, and `shift` later than it was."""

    first: int
    last: int
    shift: Seconds = 0


class _Pair(NamedTuple):
    """The indices of one word in the anchor and in the transcript."""

    seen: int
    now: int
    is_same: bool


def locate(words: Hypothesis, anchor: Anchor, typed: Sequence[Word] = ()) -> Place:
    """Return the place of an anchor among these words.

    `typed` is what a person put there. A better model may have heard just that.
    """
    if place := _unchanged(words, anchor):
        return place
    readings = [anchor.words, list(typed)] if typed else [anchor.words]
    _, pairs, own = max((_align(words, anchor, own) for own in readings), key=lambda one: one[0])
    seen = [*anchor.before, *own, *anchor.after]
    shift = median([middle(words[p.now]) - middle(seen[p.seen]) for p in pairs] or [0])
    opening, closing = len(anchor.before), len(anchor.before) + len(own)
    first = _edge(words, pairs, opening, anchor.start + shift)
    last = max(_edge(words, pairs, closing, anchor.end + shift), first)
    for pair in pairs:
        # What lies beyond a word that is found as it was is no part of that word.
        if pair.is_same and pair.seen == opening and (own or anchor.start == anchor.end):
            first, last = pair.now, max(last, pair.now)
        if pair.is_same and own and pair.seen == closing - 1:
            last = pair.now + 1

    # A word of the other reading would otherwise be there twice.
    others = {_plain(w.text) for reading in readings if reading is not own for w in reading}
    others -= {_plain(word.text) for word in words[first:last]}
    near = within(words, anchor.start + shift - DRIFT / 3, anchor.end + shift + DRIFT / 3)
    loose = set(range(near.start, near.stop)) - {pair.now for pair in pairs}
    while first - 1 in loose and _plain(words[first - 1].text) in others:
        first -= 1
    while last in loose and _plain(words[last].text) in others:
        last += 1

    # Another model may write one word as several, as "U S" for "US".
    def fit(start: int, end: int) -> float:
        joined = "".join(word.text for word in words[start:end])
        return max(likeness(joined, "".join(w.text for w in one)) for one in readings if one)

    if first < last and anchor.words:
        while first - 1 in loose and max(fit(first, last), JOINED) < fit(first - 1, last):
            first -= 1
        while last in loose and max(fit(first, last), JOINED) < fit(first, last + 1):
            last += 1
    return Place(first, last, shift)


def likeness(one: str, other: str) -> float:
    """Return the share of two words' letters that they have in common, ignoring case."""
    return float(Indel.normalized_similarity(_plain(one), _plain(other)))


def _plain(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold())) or text


def _unchanged(words: Hypothesis, anchor: Anchor) -> Place | None:
    if not (seen := [*anchor.before, *anchor.words, *anchor.after]):
        return None
    at = bisect_left(words, middle(seen[0]), key=middle)
    first = at + len(anchor.before)
    last = first + len(anchor.words)
    # At either end of a recording there is no neighbour to show that words have been added.
    is_whole = anchor.words or ((anchor.before or at == 0) and (anchor.after or last == len(words)))
    now = [(w.text, w.start, w.end) for w in words[at : at + len(seen)]]
    is_same = now == [(w.text, w.start, w.end) for w in seen]
    return Place(first, last) if is_same and is_whole else None


def _align(
    words: Hypothesis, anchor: Anchor, own: Hypothesis
) -> tuple[float, list[_Pair], Hypothesis]:
    """Return the best score of pairing like words in order, those pairs, and `own`."""
    # The best chain of pairs that ends at each word of the transcript.
    chains: dict[int, tuple[float, list[_Pair]]] = {-1: (0, [])}
    for n, seen in enumerate([*anchor.before, *own, *anchor.after]):
        same = SAME if 0 <= n - len(anchor.before) < len(own) else SAME_NEIGHBOUR
        near = within(words, middle(seen) - DRIFT, middle(seen) + DRIFT)
        # Backwards, so that no chain holds this word twice.
        for at in reversed(range(near.start, near.stop)):
            if (alike := likeness(seen.text, words[at].text)) < ALIKE:
                continue
            score, pairs = max(chain for end, chain in chains.items() if end < at)
            score += same if alike == 1 else SIMILAR * alike
            score -= COST_A_SECOND * abs(middle(words[at]) - middle(seen))
            if at not in chains or score > chains[at][0]:
                chains[at] = score, [*pairs, _Pair(n, at, alike == 1)]
    return *max(chains.values()), own


def _edge(words: Hypothesis, pairs: list[_Pair], seen: int, time: Seconds) -> int:
    """Return the index that stands for the anchor's index `seen`."""
    left = next((pair for pair in reversed(pairs) if pair.seen < seen), None)
    right = next((pair for pair in pairs if pair.seen >= seen), None)
    if left and right and right.now - left.now == right.seen - left.seen:
        return left.now + seen - left.seen
    lowest, highest = left.now + 1 if left else 0, right.now if right else len(words)
    return bisect_left(words, time, lowest, highest, key=middle)
