"""How far a file's sound runs, found without decoding it, and whether that is as promised."""

from dataclasses import dataclass

import av
from av.container import InputContainer

from transcription.audio.containers import (
    Source,
    audio_tracks,
    check_length,
    may_restart,
    open_media,
    origin_of,
    packets,
)
from transcription.audio.wav import wav_length
from transcription.words import Seconds

# A browser and FFmpeg may disagree about a timestamp that is further out than this.
SLACK: Seconds = 0.2
# Less than this is a header's rounding, or pictures that outlast the sound.
MISSING: Seconds = 2
# These formats state no length, so FFmpeg works one out from what is there.
_UNSTATED = ("mp3", "aac", "ac3", "eac3", "ogg")
# What an encoder writes into an MP3's first frame, with the true length.
_MP3_HEADERS = (b"Xing", b"Info", b"VBRI")


@dataclass(frozen=True)
class Extent:
    # What the header promises, where that can be relied on, and where the sound ends.
    stated: Seconds | None
    found: Seconds
    # It runs evenly from time zero to the stated end, so that a browser can seek in it exactly.
    is_regular: bool
    ends_inside_frame: bool = False

    @property
    def is_cut_short(self) -> bool:
        """Tell whether the sound stops before its header says, or inside a frame."""
        if self.stated is None:
            return self.ends_inside_frame
        return self.stated - self.found > MISSING


def extent_of(source: Source) -> Extent | None:
    """Find how far a file's sound runs.

    Return None for a broadcast stream, whose clock may jump.
    """
    with open_media(source) as container:
        name = container.format.name
        if may_restart(container) and name != "ogg":
            return None
        found, is_even, sizes = _walk(container)
        length = container.duration / av.time_base if container.duration else None
        is_regular = is_even and length is not None and abs(length - found) < MISSING
        is_regular = is_regular and origin_of(container) < SLACK
    if name == "wav":
        with source.open("rb") as file:
            wav = wav_length(file)
        # FFmpeg has already cut the stated length down to what is there.
        length = found * wav.stated / wav.held if wav and wav.stated and wav.held else None
    if name != "mp3":
        return Extent(None if name in _UNSTATED else length, found, is_regular)
    # A browser can only guess where a time lies in an MP3 whose bit rate varies.
    smallest, largest = min(sizes[1:-1], default=0), max(sizes[1:-1], default=0)
    return Extent(
        length if _has_mp3_header(source) else None,
        found,
        is_regular and largest - smallest <= 1,
        bool(sizes) and sizes[-1] < smallest - 1 and largest - smallest <= 1,
    )


def _walk(container: InputContainer) -> tuple[Seconds, bool, list[int]]:
    """Return where the sound ends, whether it has no gaps, and the size of each packet."""
    origin = reached = origin_of(container)
    is_even, sizes, tracks = True, [], audio_tracks(container)
    try:
        for packet in packets(container, tracks):
            if packet.pts is not None and (unit := packet.time_base):
                tick = unit.numerator / unit.denominator
                start, length = packet.pts * tick, (packet.duration or 0) * tick
                is_even = is_even and abs(start - reached) < SLACK and length < 1
                reached = max(reached, start + length)
                sizes.append(packet.size)
    except av.FFmpegError:
        is_even = False
    check_length(reached - origin)
    return reached - origin, is_even, sizes


def _has_mp3_header(source: Source) -> bool:
    with source.open("rb") as file:
        if (tag := file.read(10)).startswith(b"ID3"):
            file.seek(10 + sum(byte << 7 * (3 - n) for n, byte in enumerate(tag[6:])))
        opening = file.read(2000)
    return any(mark in opening for mark in _MP3_HEADERS)
