"""Lay people's corrections over a machine's words."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from difflib import SequenceMatcher
from math import inf
from typing import TYPE_CHECKING, NamedTuple

from bnsite.archive.edits.anchors import DRIFT, Anchor, Place, locate
from bnsite.archive.edits.merging import opcodes
from bnsite.archive.edits.timing import borrow, spread
from transcription.words import Hypothesis, Origin, Seconds, Stretch, text_of, within

if TYPE_CHECKING:
    from bnsite.archive.models import Correction


class LeadIn(NamedTuple):
    """Words typed in front of another. A story that started up to `end` now starts with them."""

    start: Seconds
    end: Seconds
    created: datetime

    def moved(self, time: Seconds) -> Seconds:
        return self.start if self.start < time <= self.end else time


class Tail(NamedTuple):
    """Words typed after another. A story that started among them now starts after them."""

    start: Seconds
    end: Seconds
    created: datetime

    def moved(self, time: Seconds) -> Seconds:
        return self.end if self.start < time < self.end else time


class Addition(NamedTuple):
    """Words typed where there were none. They go with the word after if they lead, else before."""

    start: Seconds
    end: Seconds
    leads: bool


class CorrectedWords:
    """A machine's words with corrections over them, of which the later ones win."""

    def __init__(self, words: Hypothesis, corrections: Iterable[Correction] = ()) -> None:
        self.words = list(words)
        self.additions: list[Addition] = []
        # In order: each lead-in and tail, and the new starts of each run of words that lent time.
        self._retimings: list[LeadIn | Tail | dict[Seconds, Seconds]] = []
        # The corrections so far that change a word, undone or not, and the undone deletions.
        self._changes: list[Correction] = []
        self._restored: list[Correction] = []
        for correction in corrections:
            self.apply(correction)

    def apply(self, correction: Correction) -> None:
        """Make one more correction, unless it is undone."""
        anchor = self._anchor_of(correction)
        is_check = text_of(anchor.words) == correction.text
        if not correction.is_undone:
            self._retype(correction, anchor, is_check)
        elif not correction.text:
            self._restored.append(correction)
        if not is_check:
            self._changes.append(correction)

    def start_now(self, time: Seconds) -> Seconds:
        """Return where a story starts that started at this time among the machine's words."""
        for retiming in self._retimings:
            time = retiming.get(time, time) if isinstance(retiming, dict) else retiming.moved(time)
        return time

    def past_typed_words(self, time: Seconds, since: datetime) -> Seconds:
        """Move a story's start to the proper side of any words typed there since then."""
        for one in self._retimings:
            if not isinstance(one, dict) and one.created > since:
                time = one.moved(time)
        return time

    def _anchor_of(self, correction: Correction) -> Anchor:
        if correction.anchor:
            return Anchor.from_json(correction.anchor)
        span = within(self.words, correction.start, correction.end)
        anchor = Anchor.around(self.words, span.start, span.stop)
        return replace(anchor, start=correction.start, end=correction.end)

    def _retype(self, correction: Correction, anchor: Anchor, is_check: bool) -> None:
        """Put the typed words in their place. A word that is there already keeps its times."""
        words, texts = self.words, correction.text.split()
        typed = [] if is_check else spread(texts, correction.start, correction.end)
        place = self._sparing_restored(locate(words, anchor, typed), anchor)
        room = self._room(correction, anchor, place)
        old, at = words[place.first : place.last], place.first
        added = []
        said = [word.text for word in old]
        # A check is judged word by word. Otherwise a run of typed words shares a run's time.
        matcher = SequenceMatcher(None, said, texts, autojunk=False)
        for tag, a, b, c, d in opcodes(said, texts) if is_check else matcher.get_opcodes():
            if tag == "equal":
                new = [w._replace(confidence=1, origin=Origin.CORRECTED) for w in old[a:b]]
            elif is_check and self._is_others(anchor, c, d, said[a:b]):
                new = old[a:b]
            else:
                start = room.start if a == 0 else old[a].start if a < b else old[a - 1].end
                end = room.end if b == len(old) else old[b - 1].end if a < b else old[b].start
                new = spread(texts[c:d], start, end)
                if d - c > b - a:
                    leads = c == 0 and (correction.leads or b == 0 < len(old))
                    added.append((at, at + d - c, leads, a == b))
            words[at : at + b - a] = new
            at += len(new)
        lenders = range(len(words)) if correction.may_borrow else range(place.first, at)
        for first, last, leads, is_inserted in added:
            if starts := borrow(words, first, last, leads, lenders):
                self._retimings.append(starts)
            if leads and correction.leads:
                # Words that replace none lead into the next word, wherever that starts.
                led = last if is_inserted and last < len(words) else last - 1
                end = max([words[led].start, *(word.start for word in old[:1])])
                self._retimings.append(LeadIn(words[first].start, end, correction.created))
            elif not leads and correction.may_borrow:
                tail = Tail(words[first].start, words[last - 1].end, correction.created)
                self._retimings.append(tail)
            # Of words that take the place of fewer, one still stands where those were said.
            own = words[first:last]
            own = own if is_inserted else own[:-1] if leads else own[1:]
            self.additions.append(Addition(own[0].start, own[-1].end, leads))

    def _room(self, correction: Correction, anchor: Anchor, place: Place) -> Stretch:
        """Return the time that the typed words may take without disturbing their neighbours."""
        words, (first, last, shift) = self.words, place
        earliest = words[first - 1].end if first else 0
        latest = words[last].start if last < len(words) else inf
        if first < last:
            start, end = words[first].start, words[last - 1].end
            return Stretch(
                min(max(start - (anchor.start - correction.start), earliest), start),
                max(min(end + (correction.end - anchor.end), latest), end),
            )
        length = correction.end - correction.start
        start = max(min(correction.start + shift, latest - length), earliest)
        return Stretch(start, min(start + length, latest))

    def _sparing_restored(self, place: Place, anchor: Anchor) -> Place:
        """Leave out words whose deletion was undone, since this correction never saw them."""
        restored = {
            text
            for deletion in self._restored
            if deletion.start < anchor.end + DRIFT and anchor.start - DRIFT < deletion.end
            for text in deletion.was.split()
        } - {word.text for word in anchor.words}
        first, last, shift = place
        while first < last and self.words[first].text in restored:
            first += 1
        while first < last and self.words[last - 1].text in restored:
            last -= 1
        return Place(first, last, shift)

    def _is_others(self, check: Anchor, first: int, last: int, now: list[str]) -> bool:
        """Tell whether another correction decides these words, so that it can still be undone."""
        seen = check.words
        if first < last:
            start, end = seen[first].start, seen[last - 1].end
        else:
            start = seen[first - 1].end if first else check.start
            end = seen[first].start if first < len(seen) else check.end
        # By the text too, since times are borrowed and rescored.
        texts = {*now, *(word.text for word in seen[first:last])}
        return any(
            (other.start < end and start < other.end)
            or texts.intersection(f"{other.was} {other.text}".split())
            for other in self._changes
            if other.start < end + DRIFT and start - DRIFT < other.end
        )
