"""Save what a person typed over some words, as the smallest corrections that say it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from django.db import transaction

from bnsite.accounts.roles import Person
from bnsite.archive.edits.anchors import CONTEXT, Anchor, locate
from bnsite.archive.edits.errors import ConflictError
from bnsite.archive.edits.merging import Change, Merge, changes, merge
from bnsite.archive.edits.timing import LETTER, on_the_sound, spread
from bnsite.archive.models import Correction, Recording
from bnsite.archive.revisions import locked
from bnsite.archive.stories import redraw
from transcription.words import Hypothesis, Origin, Seconds, Stretch, text_of, within

# The last gap may end this long after the recording, since speech is found in whole frames.
OVERRUN: Seconds = 0.5
# Changes on either side of a pause this long stay apart, so that no word is spread over it.
PAUSE: Seconds = 0.2


@transaction.atomic
def correct(
    pk: int, author: Person, seen: Anchor, text: str, checked: bool = False
) -> list[Correction]:
    """Change the words that were `seen` to `text`, keeping what others changed meanwhile.

    `checked` vouches for the words that the person saw and left too. Raises ConflictError.
    """
    recording = locked(pk)
    words, typed = recording.words, text.split()
    first, last = _span_now(words, seen, typed)
    merged = merge(_texts(seen.words), typed, _texts(words[first:last]))
    if merged.clashes:
        raise _conflict(merged, words, first, last, seen)
    length = recording.duration or (words[-1].end if words else 0)
    is_heard = recording.transcript and seen.start < seen.end <= length + OVERRUN
    if typed and first == last and not is_heard:
        raise ConflictError("Nothing is said between those times.", now="")

    saved = []

    def save(correction: Correction) -> None:
        assert recording.transcript
        correction.recording, correction.author_id = recording, author.pk
        correction.track, correction.summary = recording.transcript.track, _summary(correction)
        correction.save()
        recording.corrected.apply(correction)
        saved.append(correction)

    current, starts = recording.corrected.words, _story_starts(recording)
    grown = 0
    inner = {at for at in starts if first < at < last}
    for change in _shared_out(_joined(merged.changes, words, first, starts), inner):
        own = Change(change.first + grown, change.last + grown, change.texts)
        if first == last:
            # There are no words to go by, as in a gap, so the new ones share the time given.
            save(_correction(current, own, Stretch(seen.start, seen.end), leads=False))
        else:
            leads = _leads(words, change, first, last, starts)
            save(_correction(current, own, _time_for(recording, own, leads), leads))
        grown += len(change.texts) - (change.last - change.first)
    for is_seen, run in groupby(enumerate(merged.is_seen, first), lambda pair: pair[1]):
        indices = [n for n, _ in run]
        anchor = Anchor.around(current, indices[0], indices[-1] + 1)
        if checked and is_seen and any(w.origin != Origin.CORRECTED for w in anchor.words):
            own = Change(indices[0], indices[-1] + 1, _texts(anchor.words))
            save(_correction(current, own, Stretch(anchor.start, anchor.end), leads=False))
    if saved:
        redraw(locked(pk))
    return saved


def seen_between(words: Hypothesis, start: Seconds, end: Seconds, was: str | None) -> Anchor:
    """Return an anchor for a person who gives only two times, and perhaps what `was` there."""
    own = words[within(words, start, end)]
    if was is not None and was.split() != _texts(own):
        own = spread(was.split(), start, end)
    return Anchor([], own, [], start, end)


def _span_now(words: Hypothesis, seen: Anchor, typed: list[str]) -> tuple[int, int]:
    """Return where the words that a person saw are now."""
    if seen.before or seen.after or len(seen.words) >= CONTEXT:
        first, last, _ = locate(words, seen)
    else:
        # So few words could be mistaken for the same ones nearby.
        span = within(words, seen.start, seen.end)
        first, last = span.start, span.stop

    # Someone may have added the same words at either end, where they lie outside the stretch.
    for at, until, texts in changes(_texts(seen.words), typed):
        if at == until == 0 < len(seen.words):
            if _is_added(words[:first][::-1], seen.before[::-1], texts[::-1]):
                first -= len(texts)
        elif at == until == len(seen.words) and _is_added(words[last:], seen.after, texts):
            last += len(texts)
    return first, last


def _is_added(beyond: Hypothesis, seen_beyond: Hypothesis, texts: list[str]) -> bool:
    """Tell whether a stretch is now followed by these words, typed since the person saw it."""
    own = beyond[: len(texts)]
    is_unchanged = seen_beyond and _texts(beyond[: len(seen_beyond)]) == _texts(seen_beyond)
    is_typed = all(word.origin == Origin.CORRECTED for word in own)
    return _texts(own) == texts and is_typed and not is_unchanged


def _conflict(
    merged: Merge, words: Hypothesis, first: int, last: int, seen: Anchor
) -> ConflictError:
    now = Anchor.around(words, first, last)
    if first == last:
        now = replace(now, start=seen.start, end=seen.end)
    clashes = (
        (f"someone typed “{' '.join(theirs)}”" if theirs else "someone deleted the words")
        + (f" where you have “{' '.join(mine)}”" if mine else " where you deleted the words")
        for theirs, mine in merged.clashes
    )
    return ConflictError(
        f"Meanwhile {', and '.join(clashes)}.",
        now=text_of(now.words),
        merged=" ".join(merged.texts),
        start=now.start,
        end=now.end,
        seen=now.to_json(),
    )


def _story_starts(recording: Recording) -> set[int]:
    starts, at = set(), 0
    for _, words in recording.stories_with_words():
        starts.add(at)
        at += len(words)
    return starts


def _joined(own: list[Change], words: Hypothesis, offset: int, starts: set[int]) -> list[Change]:
    """Join changes that touch within one phrase, and count them from the recording's start."""
    joined: list[Change] = []
    for change in own:
        first, last = change.first + offset, change.last + offset
        touches = joined and joined[-1].last == first
        if touches and first < last and joined[-1].first < first:
            touches = first not in starts and words[first].start - words[first - 1].end < PAUSE
        elif touches and first == last:
            # Words added at a story's start may belong to either story.
            touches = first not in starts or change is own[-1]
        if touches:
            joined[-1] = Change(joined[-1].first, last, joined[-1].texts + change.texts)
        else:
            joined.append(Change(first, last, change.texts))
    return joined


def _shared_out(own: list[Change], starts: set[int]) -> Iterator[Change]:
    """Divide words added between two stories: those after their last stop open the second."""
    for first, last, texts in own:
        stops = [n for n, text in enumerate(texts, 1) if not text[-1].isalnum()]
        if first == last and first in starts and stops and stops[-1] < len(texts):
            yield Change(first, last, texts[: stops[-1]])
            texts = texts[stops[-1] :]
        yield Change(first, last, texts)


def _leads(words: Hypothesis, change: Change, first: int, last: int, starts: set[int]) -> bool:
    """Tell whether typed words open a phrase, and so belong with what follows them."""
    is_after_stop = change.first == 0 or not words[change.first - 1].text[-1].isalnum()
    if change.first < change.last:
        return is_after_stop or change.first in starts
    if change.first in (first, last):
        return change.first == first
    return is_after_stop and change.texts[-1][-1].isalnum()


def _time_for(recording: Recording, change: Change, leads: bool) -> Stretch:
    """Return the time of the words that are replaced, with any more that the typed ones need."""
    words, (first, last, texts) = recording.corrected.words, change
    earliest = words[first - 1].end if first else 0
    latest = words[last].start if last < len(words) else recording.duration or words[-1].end
    speech = [
        Stretch(start, end) for start, end, sound, _ in recording.stretches if sound == "speech"
    ]
    needed = LETTER * (len(" ".join(texts)) + 1)
    if first == last:
        pause = Stretch(earliest, max(latest, earliest))
        return on_the_sound(needed, pause, leads, speech, recording.gaps)
    start, end = words[first].start, words[last - 1].end
    if len(texts) <= last - first or (needed := needed - (end - start)) <= 0:
        return Stretch(start, end)
    pause = Stretch(min(earliest, start), start) if leads else Stretch(end, max(latest, end))
    more = on_the_sound(needed, pause, leads, speech, recording.gaps)
    return Stretch(min(start, more.start), max(end, more.end))


def _correction(words: Hypothesis, change: Change, time: Stretch, leads: bool) -> Correction:
    anchor = Anchor.around(words, change.first, change.last)
    if not anchor.words:
        anchor = replace(anchor, start=time.start, end=time.end)
    return Correction(
        start=time.start,
        end=time.end,
        text=" ".join(change.texts),
        was=text_of(anchor.words),
        anchor=anchor.to_json(),
        leads=leads,
    )


def _summary(correction: Correction) -> str:
    was, text = correction.was, correction.text
    if was == text:
        return f"Checked “{text}”"
    if was and text:
        return f"Corrected “{was}” to “{text}”"
    return f"Added “{text}”" if text else f"Deleted “{was}”"


def _texts(words: Hypothesis) -> list[str]:
    return [word.text for word in words]
