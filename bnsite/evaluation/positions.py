"""Carry word positions over from one text of a reference to another."""

from bisect import bisect_right

from rapidfuzz.distance import Levenshtein

from transcription.languages.base import bare_words

# Texts that have less in common than this are not of the same speech.
LEAST_SHARED = 0.5
# A position keeps its meaning only within this many words of one that both texts have.
NEAR = 10
STOPS = ".?!"


class Carrier:
    """Finds where the words of an old text stand in a new one.

    >>> Carrier("Rain fell. The ferry sails.", "Heavy rain fell. A ferry sails.").carry([2])
    [3]
    """

    def __init__(self, old: str, new: str) -> None:
        self._old, self._new = old.split(), new.split()
        one, other = (["".join(bare_words(w)) for w in own] for own in (self._old, self._new))
        edits = Levenshtein.editops(one, other, score_hint=len(one) // 20)
        # The last is empty, at the end of both texts.
        self._shared = edits.as_matching_blocks()
        shared = sum(block.size for block in self._shared)
        self._is_related = shared >= LEAST_SHARED * min(len(one), len(other))

    def carry(self, places: list[float]) -> list[float] | None:
        """Return the new positions, or None if any of them has no place in the new text."""
        if self._old == self._new:
            return places
        moved = [self._moved(int(place)) for place in places if 0 < place < len(self._old)]
        kept: list[float] = sorted({n for n in moved if n and n < len(self._new)})
        return kept if self._is_related and len(kept) == len(moved) else None

    def _moved(self, place: int) -> int | None:
        # Of the words that both texts have: the run that holds this place or comes next.
        number = bisect_right(self._shared, place, key=lambda block: block.a + block.size)
        after = self._shared[min(number, len(self._shared) - 1)]
        if after.a < place:
            return after.b + place - after.a
        before = self._shared[number - 1] if number else None
        old, new = (before.a + before.size, before.b + before.size) if before else (0, 0)
        if min(place - old, after.a - place) > NEAR:
            return None
        guess = new + place - old if place - old <= after.a - place else after.b - after.a + place
        guess = min(max(guess, new), after.b)
        if self._old[place - 1][-1] not in STOPS:
            return guess
        # It opened a sentence, so it still does.
        openings = (n for n in range(max(new, 1), after.b + 1) if self._new[n - 1][-1] in STOPS)
        return min(openings, key=lambda n: abs(n - guess), default=guess)
