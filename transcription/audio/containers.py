"""Open a media file, and find its audio tracks and its clock."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import IO, Literal, Protocol

import av
from av.container import InputContainer

from transcription.audio.wav import wav_length
from transcription.errors import InputError
from transcription.words import Seconds

LONGEST: Seconds = 3600 * float(os.environ.get("BNSITE_LONGEST_RECORDING_HOURS") or 12)
# FFmpeg looks for tracks only near a file's ends, unless it is told to read all of it.
_PROBE_ALL = {
    "scan_all_pmts": "1",
    "probesize": str(2**60),
    "analyzeduration": str(2**60),
    "fflags": "+nobuffer",
}


class Source(Protocol):
    """A Path, or a file in storage."""

    def open(self, mode: Literal["rb"], /) -> IO[bytes]: ...


@contextmanager
def open_media(source: Source, probe_all: bool = False) -> Iterator[InputContainer]:
    """Open a file that has an audio track, or raise InputError with the cause.

    `probe_all` also finds the tracks that begin part of the way through a broadcast stream.
    """
    try:
        file = source.open("rb")
    except OSError as error:
        raise InputError(f"the file cannot be opened ({error.strerror})") from error
    with file:
        if not file.read(1):
            raise InputError("the file is empty")
        # With no protocol allowed, a playlist cannot make FFmpeg open anything else.
        options = {"protocol_whitelist": "none"} | (_PROBE_ALL if probe_all else {})
        if (length := wav_length(file)) and length.is_understated:
            options["ignore_length"] = "1"
        file.seek(0)
        try:
            container = av.open(file, "r", options=options)
        except (av.FFmpegError, OSError) as error:
            raise InputError("the file is not audio or video, or is damaged") from error
        with container:
            if not container.streams.audio:
                raise InputError("the file has no audio track")
            if not audio_tracks(container):
                raise InputError("the file's audio is in a format that cannot be decoded")
            yield container


def audio_tracks(container: InputContainer) -> list[av.AudioStream]:
    return [track for track in container.streams.audio if track.codec_context]


def packets(container: InputContainer, tracks: Sequence[av.stream.Stream]) -> Iterator[av.Packet]:
    """Yield these tracks' packets, and then an empty one for each. Other tracks are not read."""
    for other in set(container.streams) - set(tracks):
        other.discard = av.stream.Discard.all
    # PyAV trips over a track that began after the file was opened, once the others have ended.
    with suppress(IndexError):
        yield from container.demux(list(tracks))


def stated_duration(source: Source) -> Seconds | None:
    """Return the length that the file's header states, if any. Raises InputError."""
    with open_media(source) as container:
        duration = container.duration / av.time_base if container.duration else None
        # Where the clock can restart, the stated length may be far too long.
        if duration and not may_restart(container):
            check_length(duration)
        return duration


def check_length(seconds: Seconds) -> None:
    """Raise InputError if a recording of this length is over the limit."""
    if seconds > LONGEST:
        raise InputError(
            f"the recording is longer than {LONGEST / 3600:g} hours, which is the limit"
        )


def may_restart(container: InputContainer) -> bool:
    """Tell whether it is a broadcast stream, whose clock and tracks can change at any point."""
    return av.format.Flags.ts_discont in av.format.Flags(container.format.flags)


def origin_of(container: InputContainer) -> Seconds:
    """Return the timestamp that counts as time zero."""
    return (container.start_time or 0) / av.time_base
