"""Give typed words a time: on the sound where there is room, and else from their neighbours."""

from collections.abc import Sequence

from transcription.words import SHORTEST_WORD, Hypothesis, Origin, Seconds, Stretch, Word

# The time that a newsreader takes for a letter or a space.
LETTER: Seconds = 0.065
# Added words that would be shorter than this borrow time, usually from at most so many others.
BRIEF: Seconds = 0.12
LENDERS = 3


def spread(texts: Sequence[str], start: Seconds, end: Seconds) -> Hypothesis:
    """Return typed words that share a stretch equally."""
    edges = _edges(start, end, len(texts))
    return [Word(text, edges[n], edges[n + 1], 1, Origin.CORRECTED) for n, text in enumerate(texts)]


def on_the_sound(
    needed: Seconds, pause: Stretch, leads: bool, speech: Sequence[Stretch], gaps: Sequence[Stretch]
) -> Stretch:
    """Return the part of a pause between two words in which some typed words were probably said.

    It adjoins the word after if what is typed `leads` into that, and else the word before.
    `speech` is where anyone speaks, if that is known, and `gaps` is the speech with no words.
    """
    side = -1 if leads else 1
    if gap := next(iter(_inside(gaps, pause)[::side]), None):
        if gap.end - gap.start <= 3 * needed:
            return gap
        # A word or two must not close a long gap, which would hide that the rest is missing.
        pause = Stretch(gap.end, pause.end) if leads else Stretch(pause.start, gap.start)
    spoken = _inside(speech, pause)[::side]
    room = next((part for part in spoken if part.end - part.start >= needed / 2), pause)
    if leads:
        return Stretch(round(max(room.end - needed, room.start), 3), room.end)
    return Stretch(room.start, round(min(room.start + needed, room.end), 3))


def borrow(
    words: Hypothesis, first: int, last: int, is_from_later: bool, lenders: range
) -> dict[Seconds, Seconds]:
    """Lengthen `words[first:last]` in place if they are too brief, at their neighbours' cost.

    Only the words at `lenders` give time. Return each word's new start by its old, if it had one.
    """
    count = last - first
    while last - first < len(lenders):
        each = round((words[last - 1].end - words[first].start) / (last - first), 3)
        if each >= (BRIEF if last - first - count < LENDERS else SHORTEST_WORD):
            break
        if first == lenders.start or (is_from_later and last < lenders.stop):
            last += 1
        else:
            first -= 1
    if last - first == count:
        return {}
    old, edges = words[first:last], _edges(words[first].start, words[last - 1].end, last - first)
    words[first:last] = [w._replace(start=edges[n], end=edges[n + 1]) for n, w in enumerate(old)]
    return {w.start: edge for w, edge in zip(old, edges, strict=False) if w.start < w.end}


def _edges(start: Seconds, end: Seconds, count: int) -> list[Seconds]:
    step = max(end - start, 0) / max(count, 1)
    # In milliseconds, as pages name them.
    return [round(min(start, end) + n * step, 3) for n in range(count + 1)]


def _inside(stretches: Sequence[Stretch], outer: Stretch) -> list[Stretch]:
    """Return the parts of these stretches that lie in `outer`, with those that touch joined."""
    parts: list[Stretch] = []
    for stretch in stretches:
        start, end = max(stretch.start, outer.start), min(stretch.end, outer.end)
        if start < end:
            start = parts.pop().start if parts and parts[-1].end >= start else start
            parts.append(Stretch(start, end))
    return parts
