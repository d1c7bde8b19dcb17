"""Put the best model's words for one stretch in the place of a transcript's."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import pairwise
from math import inf
from typing import Any

from bnsite.archive.edits.anchors import Anchor, locate
from bnsite.archive.models import Retranscription, Transcript
from bnsite.archive.packing import unpack_words
from transcription.languages import get_language
from transcription.words import (
    SHORTEST_WORD,
    Hypothesis,
    Origin,
    Seconds,
    Stretch,
    in_strict_order,
    middle,
    within,
)

# Two models that time a story's edge this near to each other mean the same edge.
SAME_EDGE: Seconds = 0.5


def splice(
    transcript: Transcript, words: Hypothesis, best: Retranscription, starts: Iterable[Seconds] = ()
) -> tuple[Hypothesis, dict[Seconds, Seconds]]:
    """Return the words with the best model's among them, and note that in an unsaved transcript.

    Also return, by its former start, where each story in the stretch now starts.
    """
    seen = words[within(words, best.cut_start, best.cut_end)]
    heard = _heard(best, seen)
    edges = [best.start, *sorted({at for at in starts if best.start < at < best.end}), best.end]
    seams = [(bisect_left(words, at, key=middle), _seam(heard, seen, at)) for at in edges]
    spliced, moved = words[: seams[0][0]], {}
    for (first, opening), (last, closing) in pairwise(seams):
        old = words[first:last]
        earliest = spliced[-1].end if spliced else 0
        latest = words[last].start if last < len(words) else inf
        # A story must not vanish, even if this model hears none of it.
        new = _fitted(_with_edges_of(old, heard[opening:closing] or old), earliest, latest)
        if old:
            moved[old[0].start] = new[0].start
        spliced += new
    _note(transcript, best)
    return in_strict_order(spliced + words[seams[-1][0] :]), moved


def _heard(best: Retranscription, seen: Hypothesis) -> Hypothesis:
    """Return its words, with the earlier ones where it has a gap and a script's where one led."""
    earlier = (word for start, end, _ in best.gaps for word in seen[within(seen, start, end)])
    heard = in_strict_order(sorted([*unpack_words(best.words), *earlier], key=middle))
    if script := [word for word in seen if word.origin == Origin.SCRIPT]:
        from transcription.transcripts.script_alignment import align_script

        return align_script(script, heard, get_language(best.language)).said
    return heard


def _seam(heard: Hypothesis, seen: Hypothesis, time: Seconds) -> int:
    """Return the index in `heard` of the place that this time has among the `seen` words."""
    at = bisect_left(seen, time, key=middle)
    # By the words on both sides, since two models time one word differently.
    if 0 < at < len(seen):
        return locate(heard, Anchor.around(seen, at, at)).first
    return bisect_left(heard, time, key=middle)


def _with_edges_of(old: Hypothesis, new: Hypothesis) -> Hypothesis:
    """Keep a story's times, which are its address and that of its bookmarks."""
    new = list(new)
    if old and abs(new[0].start - old[0].start) <= SAME_EDGE:
        new[0] = new[0]._replace(start=old[0].start)
    if old and abs(new[-1].end - old[-1].end) <= SAME_EDGE:
        new[-1] = new[-1]._replace(end=old[-1].end)
    return new


def _fitted(words: Hypothesis, earliest: Seconds, latest: Seconds) -> Hypothesis:
    """Squeeze the words at either end, until all lie between these times."""
    fitted: Hypothesis = []
    latest = min(latest, words[-1].end) if words and words[-1].end > earliest else latest
    later = in_strict_order([word._replace(start=max(word.start, earliest)) for word in words])
    for word in reversed(later):
        end = min(word.end, fitted[-1].start if fitted else latest)
        fitted.append(word._replace(start=min(word.start, round(end - SHORTEST_WORD, 3)), end=end))
    return fitted[::-1]


def _note(transcript: Transcript, best: Retranscription) -> None:
    """Take over all else that goes by time, and record which model made the stretch."""
    start, end = best.start, best.end

    def joined(old: list[Any], new: list[Any]) -> list[Stretch]:
        return sorted([*_cut(old, -inf, start), *_cut(new, start, end), *_cut(old, end, inf)])

    transcript.gaps = joined(transcript.gaps, best.gaps)
    transcript.foreign = joined(transcript.foreign, best.foreign)
    transcript.alternatives = sorted(
        [(time, text) for time, text in transcript.alternatives if not start <= time < end]
        + [(time, text) for time, text in best.alternatives if start <= time < end]
    )
    others = [
        one | {"start": part.start, "end": part.end}
        for one in transcript.retranscribed
        for side in ((-inf, start), (end, inf))
        for part in _cut([(one["start"], one["end"], "")], *side)
    ]
    made = {"model": best.model, "revision": best.settings["revision"], "system": best.system}
    own = {"start": start, "end": end, **made}
    transcript.retranscribed = sorted([*others, own], key=lambda one: one["start"])


def _cut(stretches: list[Any], start: Seconds, end: Seconds) -> list[Stretch]:
    """Return the parts of these stretches that lie between two times."""
    parts = (Stretch(max(first, start), min(last, end), code) for first, last, code in stretches)
    return [part for part in parts if part.start < part.end]
