"""Decode audio tracks, with all their channels, on the recording's clock."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, zip_longest
from math import inf
from typing import cast

import av
import numpy as np
from av.container import InputContainer

from transcription.audio import Samples
from transcription.audio.containers import (
    Source,
    audio_tracks,
    check_length,
    may_restart,
    open_media,
    origin_of,
    packets,
)
from transcription.errors import InputError
from transcription.words import Seconds

# A whole number of the speech detector's frames.
BLOCK: Seconds = 9.6
SHORTEST_GAP: Seconds = 0.1
LONGEST_OVERLAP: Seconds = 0.5
# A jump in timestamps that is longer than this is a restarted clock, not lost airtime.
LONGEST_GAP: Seconds = 600
# Tracks that run side by side are never further apart than this in a broadcast stream.
FURTHEST_APART: Seconds = 1.5
# A decoder needs a moment after a seek.
RUN_UP: Seconds = 2
# How the frames of each broadcast codec begin.
SYNC_WORDS = {
    "aac": rb"\xff[\xf0\xf1\xf8\xf9]",
    "aac_latm": rb"\x56[\xe0-\xff]",
    "eac3": rb"\x0b\x77",
    "mp3float": rb"\xff[\xf2-\xf5\xfa-\xfd]",
}

# Whether the sound at a time is wanted. The rest is not decoded, and reads as silence.
Wanted = Callable[[Seconds], bool]
TimedFrame = tuple[Seconds | None, av.AudioFrame]


def decode_tracks(
    source: Source,
    numbers: Sequence[int],
    rate: int,
    start: Seconds = 0,
    wanted: Wanted | None = None,
) -> Iterator[dict[int, Samples]]:
    """Yield a block of shape [channels, samples] for each of these tracks that has not ended.

    All but a track's last are BLOCK long, and gaps are silent.
    """
    tracks = [_decode(source, n, len(numbers) > 1, rate, start, wanted) for n in numbers]
    for blocks in zip_longest(*tracks):
        yield {n: block for n, block in zip(numbers, blocks, strict=True) if block is not None}


def _decode(
    source: Source, number: int, is_shared: bool, rate: int, start: Seconds, wanted: Wanted | None
) -> Iterator[Samples]:
    with _open_track(source, number, is_shared) as (container, track, origin):
        # A timestamp tells the time only if the clock has not restarted, as it has in joined files.
        stated = (container.duration or 0) / av.time_base
        has_sought = BLOCK < start < stated and not may_restart(container)
        if has_sought:
            container.seek(int((origin + start - RUN_UP) * av.time_base))
        frames = _frames(container, track, origin, wanted or (lambda at: at >= start - RUN_UP))
        reached = 0.0
        if has_sought and (first := next(frames, None)):
            reached, frames = min(first[0] or 0, start), chain([first], frames)
        pieces = _without_gaps(frames, reached, rate)
        yield from _in_blocks(pieces, round(BLOCK * rate), round((start - reached) * rate))


@contextmanager
def _open_track(
    source: Source, number: int, is_shared: bool
) -> Iterator[tuple[InputContainer, av.AudioStream, Seconds]]:
    """Tracks that share a broadcast's clock must each see all the others."""
    with open_media(source) as container:
        origin, tracks = origin_of(container), audio_tracks(container)
        is_known = number < len(tracks) and tracks[number].codec_context.sample_rate
        if (is_known and not is_shared) or not may_restart(container):
            yield container, tracks[number], origin
            return
    with open_media(source, probe_all=True) as container:
        yield container, audio_tracks(container)[number], origin


class _Clock:
    """Times the packets of a stream whose clock may restart, and whose tracks may take over."""

    def __init__(self, origin: Seconds, longest_gap: Seconds) -> None:
        self._longest_gap = longest_gap
        # For each track: what to add to its timestamps, and how far it has come.
        self._offsets, self._ends = {-1: -origin}, {-1: 0.0}

    def offset(self, track: int, stamp: Seconds, length: Seconds) -> Seconds:
        leader = max(self._ends, key=self._ends.__getitem__)
        is_running = track in self._ends and self._ends[track] > self._ends[leader] - FURTHEST_APART
        before, slack = (track, LONGEST_OVERLAP) if is_running else (leader, FURTHEST_APART)
        offset, end = self._offsets[before], self._ends[before]
        if not -slack < stamp + offset - end < self._longest_gap:
            offset = end - stamp
        self._offsets[track], self._ends[track] = offset, stamp + offset + length
        return offset


def _frames(
    container: InputContainer, track: av.AudioStream, origin: Seconds, wanted: Wanted
) -> Iterator[TimedFrame]:
    is_broadcast = may_restart(container)
    clock = _Clock(origin, LONGEST_GAP if is_broadcast else inf)
    decoder, offset = _Decoder(track.codec_context, may_change=is_broadcast), -origin
    try:
        for packet in packets(container, audio_tracks(container) if is_broadcast else [track]):
            is_own = packet.stream is track
            if packet.pts is not None and (unit := packet.time_base):
                tick = unit.numerator / unit.denominator
                stamp, length = packet.pts * tick, (packet.duration or 0) * tick
                shift = clock.offset(packet.stream_index, stamp, length)
                offset = shift if is_own else offset
                is_own = is_own and wanted(stamp + length + offset)
            for frame in decoder.decode(packet) if is_own else ():
                yield None if frame.time is None else frame.time + offset, frame
    except av.FFmpegError as error:
        raise InputError("the file is damaged part of the way through") from error


class _Decoder:
    """A broadcast track may change its codec between two programmes, and PyAV does not notice."""

    def __init__(self, context: av.AudioCodecContext, may_change: bool) -> None:
        self._context, self._may_change = context, may_change

    def decode(self, packet: av.Packet) -> list[av.AudioFrame]:
        """Decode a packet. A damaged one gives no frames, and so leaves a gap."""
        with suppress(av.FFmpegError):
            return self._context.decode(packet)
        for codec, sync_word in SYNC_WORDS.items() if self._may_change else ():
            if re.match(sync_word, bytes(packet)):
                with suppress(av.FFmpegError):
                    context = cast(av.AudioCodecContext, av.CodecContext.create(codec, "r"))
                    frames, self._context = context.decode(packet), context
                    return frames
        return []


def _without_gaps(frames: Iterable[TimedFrame], reached: Seconds, rate: int) -> Iterator[Samples]:
    """Resample the frames, and fill their gaps. `reached` is the time at which to begin."""
    resampler: _Resampler | None = None
    size, decoded = round(BLOCK * rate), reached
    for time, frame in frames:
        # Small losses add up here until they are worth filling.
        gap = 0 if time is None else time - reached
        if gap < -LONGEST_OVERLAP:
            reached, gap = reached + gap, 0
        silence = round(gap * rate) if gap > SHORTEST_GAP else 0
        step = silence / rate + frame.samples / frame.sample_rate
        reached, decoded = reached + step, decoded + step
        check_length(decoded)
        # Broadcast streams change between stereo and 5.1 from one programme to the next.
        if resampler is None or silence or resampler.shape != _shape(frame):
            if resampler:
                yield from resampler.add(None)
            resampler = _Resampler(frame, rate)
        for done in range(0, silence, size):
            yield np.zeros((1, min(silence - done, size)), np.float32)
        yield from resampler.add(frame)
    if resampler:
        yield from resampler.add(None)


def _shape(frame: av.AudioFrame) -> tuple[str, str, int]:
    return frame.format.name, frame.layout.name, frame.sample_rate


class _Resampler:
    """For frames of one shape. It keeps every channel, since any of them may hold the speech."""

    def __init__(self, first: av.AudioFrame, rate: int) -> None:
        self.shape, self._channels = _shape(first), first.layout.nb_channels
        self._inner = av.AudioResampler("flt", first.layout, rate, frame_size=round(BLOCK * rate))

    def add(self, frame: av.AudioFrame | None) -> Iterator[Samples]:
        """Resample a frame or, given None, what is still held."""
        if frame is not None:
            frame.pts = None
        for block in self._inner.resample(frame):
            samples = np.nan_to_num(block.to_ndarray(), posinf=0, neginf=0)
            yield np.ascontiguousarray(samples.reshape(-1, self._channels).T)


def _in_blocks(pieces: Iterable[Samples], size: int, skipped: int) -> Iterator[Samples]:
    held: list[Samples] = []
    count = 0
    for piece in pieces:
        piece, skipped = piece[:, skipped:], max(skipped - piece.shape[1], 0)
        while piece.shape[1]:
            held.append(piece[:, : size - count])
            piece, count = piece[:, size - count :], count + held[-1].shape[1]
            if count == size:
                yield _joined(held)
                held, count = [], 0
    if held:
        yield _joined(held)


def _joined(pieces: list[Samples]) -> Samples:
    if len(pieces) == 1:
        return pieces[0]
    channels = max(map(len, pieces))
    return np.hstack([np.pad(piece, ((0, channels - len(piece)), (0, 0))) for piece in pieces])
