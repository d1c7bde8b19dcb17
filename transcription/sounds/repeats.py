"""What a recording shares with others, and where it airs the sounds that are known to repeat."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from transcription.audio.levels import FRAME_SECONDS
from transcription.sounds.fingerprints import LONGEST_GAP, PEAK, Fingerprint, Match
from transcription.words import Seconds

# Of a sound's length. Less is a part that it shares with another, such as a brand's closing notes.
LEAST_SHARE = 0.4
# What is longer is a programme or a report that is shown again.
LONGEST: Seconds = 125
SHORT: Seconds = 8
# Pairs that agree by chance grow with the square of the length, so this much is compared at a time.
PIECE = 4000
# Between the sounds in a library's one fingerprint, so that no match runs from one to the next.
APART: Seconds = 2 * LONGEST_GAP


class Span(NamedTuple):
    start: Seconds
    end: Seconds

    @property
    def length(self) -> Seconds:
        return self.end - self.start


class Airing(NamedTuple):
    repeat_id: int
    start: Seconds
    end: Seconds

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


@dataclass(frozen=True)
class Repeat:
    id: int
    fingerprint: Fingerprint
    length: Seconds


class Library:
    """Many sounds, end to end, so that one search finds them all."""

    def __init__(self, repeats: Sequence[Repeat]) -> None:
        self._repeats = repeats
        firsts = np.cumsum([0, *(round((r.length + APART) / FRAME_SECONDS) for r in repeats)])
        peaks = np.concatenate([np.zeros(0, PEAK), *(r.fingerprint.peaks for r in repeats)])
        peaks["frame"] += firsts[:-1].repeat([len(r.fingerprint.peaks) for r in repeats])
        self._starts, self._whole = firsts * FRAME_SECONDS, Fingerprint(peaks)

    def airings_in(self, recording: Fingerprint) -> list[Airing]:
        """Find where a recording airs each sound, in order of time.

        Music can match itself a bar out, so of two matches that overlap the better one is kept.
        """
        found = []
        for match in _matches(self._whole, recording):
            number = int(np.searchsorted(self._starts, match.start, "right")) - 1
            repeat, start = self._repeats[number], self._starts[number] + match.shift
            if match.end - match.start >= LEAST_SHARE * repeat.length:
                # Only as far as it was heard, since it may have been cut short.
                first = max(start, match.start + match.shift - LONGEST_GAP / 2, 0)
                last = min(start + repeat.length, match.end + match.shift + LONGEST_GAP / 2)
                airing = Airing(repeat.id, float(round(first, 2)), float(round(last, 2)))
                found.append((match.peaks, airing))
        airings: list[Airing] = []
        for _, airing in sorted(found, reverse=True):
            same = (other for other in airings if other.repeat_id == airing.repeat_id)
            if not any(overlap(airing.span, other.span) > 0.2 for other in same):
                airings.append(airing)
        return sorted(airings, key=lambda airing: airing.start)


def new_repeats(
    recording: Fingerprint, others: Sequence[Fingerprint], known: Library
) -> list[Span]:
    """Find the stretches, other than `known` sounds, that come again in it or in the others."""
    taken = [airing.span for airing in known.airings_in(recording)]
    found: list[tuple[Span, Repeat]] = []
    # The longest is the clearest example of its sound.
    for span in sorted(_shared_spans(recording, others), key=lambda span: -span.length):
        # Under a voice only a part of a short sound is heard, and each time another.
        wider = Span(span.start - LONGEST_GAP / 2, span.end + LONGEST_GAP / 2)
        most = LEAST_SHARE if span.length > SHORT else 0
        if sum(overlap(wider, other) for other in taken) <= most:
            repeat = Repeat(len(found), recording.between(*span), span.length)
            found.append((span, repeat))
            taken += [airing.span for airing in Library([repeat]).airings_in(recording)]
    twins = _twins(Library([repeat for _, repeat in found]), known, [recording, *others])
    return sorted(span for span, repeat in found if repeat.id not in twins)


def _twins(new: Library, known: Library, recordings: Sequence[Fingerprint]) -> set[int]:
    """Return the new sounds that air just where a known one does.

    They are airings that it missed.
    """
    twins = set()
    for recording in recordings:
        airings = new.airings_in(recording)
        for other in known.airings_in(recording) if airings else ():
            twins |= {
                one.repeat_id
                for one in airings
                if min(overlap(one.span, other.span), overlap(other.span, one.span)) > 0.5
            }
    return twins


def _shared_spans(recording: Fingerprint, others: Sequence[Fingerprint]) -> list[Span]:
    spans = []
    for start, own in _pieces(recording):
        before = [recording.between(start - PIECE, start)] if start else []
        for other in [*before, *(_piece_at(start, other) for other in others)]:
            spans += [
                Span(start + match.start, start + match.end) for match in own.matches_in(other)
            ]
        spans += [
            Span(start + match.start + shift, start + match.end + shift)
            for match in own.matches_in(own)
            for shift in (0, match.shift)
        ]
    # A voice hides another part of a sound each time, so spans that overlap are one.
    united: list[Span] = []
    for start, end in sorted(span for span in spans if span.length <= LONGEST):
        if united and start < united[-1].end and end - united[-1].start <= LONGEST:
            start, earlier = united.pop()
            end = max(end, earlier)
        united.append(Span(start, end))
    return united


def _matches(sought: Fingerprint, recording: Fingerprint) -> Iterator[Match]:
    for start, own in _pieces(recording):
        yield from (match._replace(shift=match.shift + start) for match in sought.matches_in(own))


def _pieces(whole: Fingerprint) -> Iterator[tuple[Seconds, Fingerprint]]:
    """Cut a fingerprint into pieces that overlap by the longest repeat."""
    return ((start, _piece_at(start, whole)) for start in range(0, int(whole.length) + 1, PIECE))


def _piece_at(start: Seconds, whole: Fingerprint) -> Fingerprint:
    """Return the piece at a time. A shorter recording starts again from its beginning."""
    start %= PIECE * (whole.length // PIECE + 1)
    return whole if whole.length < PIECE else whole.between(start, start + PIECE + LONGEST)


def overlap(span: Sequence[Seconds], other: Sequence[Seconds]) -> float:
    """Return the share of the first that is in the second."""
    (start, end), (other_start, other_end) = span, other
    return max(min(end, other_end) - max(start, other_start), 0) / (end - start)
