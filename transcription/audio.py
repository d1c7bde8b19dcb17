"""Read any audio or video file as a stream of 16 kHz mono samples, on the file's own clock."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import IO, Literal, Protocol

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from transcription.errors import InputError
from transcription.words import Seconds

RATE = 16_000
Samples = NDArray[np.float32]

BLOCK: Seconds = 10
SHORTEST_GAP: Seconds = 0.1
# A jump in timestamps that is longer than this is a restarted clock, not lost airtime.
LONGEST_GAP: Seconds = 600


class Source(Protocol):
    """A Path, or a file in storage."""

    def open(self, mode: Literal["rb"], /) -> IO[bytes]: ...


@contextmanager
def open_media(path: Source) -> Iterator[InputContainer]:
    """Open a file that has an audio track, or raise InputError with the cause."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"the file cannot be opened ({error.strerror})") from error
    with file:
        if not file.read(1):
            raise InputError("the file is empty")
        file.seek(0)
        try:
            # With no protocol allowed, a playlist cannot make FFmpeg open anything else.
            container = av.open(
                file, "r", options={"protocol_whitelist": "none"}, metadata_errors="replace"
            )
        except (av.FFmpegError, OSError) as error:
            raise InputError("the file is not audio or video, or is damaged") from error
        with container:
            if not container.streams.audio:
                raise InputError("the file has no audio track")
            if container.streams.audio[0].codec_context is None:
                raise InputError("the file's audio is in a format that cannot be decoded")
            yield container


def stated_duration(path: Source) -> Seconds | None:
    with open_media(path) as container:
        return container.duration / av.time_base if container.duration else None


def read_audio(path: Source, rate: int = RATE) -> Iterator[Samples]:
    """Yield the first audio track in blocks of about ten seconds. Gaps become silence."""
    with open_media(path) as container:
        empty = True
        for block in _blocks(_frames(container), origin_of(container), rate):
            empty = False
            yield block
        if empty:
            raise InputError("the file's audio track holds no sound that can be decoded")


def read_stretch(path: Source, start: Seconds, end: Seconds, rate: int) -> Iterator[Samples]:
    """What `read_audio` yields between two times."""
    with open_media(path) as container:
        origin, frames = origin_of(container), _frames(container)
        reached = origin
        # A timestamp tells the time only where the clock cannot restart.
        if start > BLOCK and not may_restart(container):
            container.seek(int((origin + start - 2) * av.time_base))
            if first := next(frames, None):
                reached, frames = first.time or origin, chain([first], frames)
        skipped, wanted = round((origin + start - reached) * rate), round((end - start) * rate)
        for block in _blocks(frames, reached, rate):
            kept = block[max(skipped, 0) :][:wanted]
            skipped, wanted = skipped - len(block), wanted - len(kept)
            if len(kept):
                yield kept
            if not wanted:
                return


def may_restart(container: InputContainer) -> bool:
    return av.format.Flags.ts_discont in av.format.Flags(container.format.flags)


def origin_of(container: InputContainer) -> Seconds:
    """The timestamp that counts as time zero."""
    return (container.start_time or 0) / av.time_base


def _blocks(frames: Iterator[av.AudioFrame], expected: Seconds, rate: int) -> Iterator[Samples]:
    converter: _Converter | None = None
    for frame in frames:
        time = expected if frame.time is None else frame.time
        gap = time - expected if SHORTEST_GAP < time - expected < LONGEST_GAP else 0
        expected = time + frame.samples / frame.sample_rate
        # Broadcast streams change between stereo and 5.1 from one programme to the next.
        if converter is None or gap or converter.shape != _shape(frame):
            if converter:
                yield from converter.finish()
            converter = _Converter(frame, rate)
        if gap:
            yield np.zeros(round(gap * rate), np.float32)
        yield from converter.add(frame)
    if converter:
        yield from converter.finish()


def _frames(container: InputContainer) -> Iterator[av.AudioFrame]:
    try:
        for packet in container.demux(container.streams.audio[0]):
            try:
                yield from packet.decode()
            except av.FFmpegError:
                continue  # One damaged packet leaves a gap; the rest of the recording is good.
    except av.FFmpegError as error:
        raise InputError("the file is damaged part of the way through") from error


def _shape(frame: av.AudioFrame) -> tuple[str, str, int]:
    return frame.format.name, frame.layout.name, frame.sample_rate


class _Converter:
    """Resamples frames of one shape, a block at a time."""

    def __init__(self, first: av.AudioFrame, rate: int) -> None:
        self.shape = _shape(first)
        self._resampler = av.AudioResampler("fltp", "stereo", rate, frame_size=int(BLOCK * rate))

    def add(self, frame: av.AudioFrame | None) -> Iterator[Samples]:
        if frame is not None:
            frame.pts = None
        for block in self._resampler.resample(frame):
            left, right = np.nan_to_num(block.to_ndarray())
            # Channels wired in opposite phase would cancel out if they were added.
            yield (left + right) / 2 if (left * right).sum() >= 0 else (left - right) / 2

    def finish(self) -> Iterator[Samples]:
        return self.add(None)
