"""Write sound, and pictures if there are any, as a file that browsers and editors open."""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import chain
from math import inf
from operator import itemgetter
from typing import IO, Any

import av
from av.container import InputContainer

from transcription.audio import Samples
from transcription.audio.containers import Source, open_media, origin_of, packets
from transcription.audio.decoding import LONGEST_GAP
from transcription.words import Seconds

MILLISECOND = Fraction(1, 1000)
Pictures = Iterator[tuple[Seconds, av.VideoFrame]]


@dataclass(frozen=True)
class Encoding:
    container: str
    media_type: str
    codec: str
    rate: int
    options: dict[str, str] = field(default_factory=dict)
    # The most lines that a picture may have. Zero for sound alone.
    height: int = 0


def encode(
    target: IO[bytes],
    encoding: Encoding,
    sound: Iterable[Samples],
    pictures: Pictures | None = None,
) -> None:
    with av.open(target, "w", format=encoding.container) as output:
        audio: Any = output.add_stream(
            encoding.codec, encoding.rate, encoding.options, layout="mono"
        )
        tracks = [_sound_frames(sound, audio, encoding.rate)]
        if first := next(pictures or iter(()), None):
            assert pictures
            video = _video_stream(output, first[1], encoding.height)
            tracks.append(_picture_frames(chain([first], pictures), video))
        for _, stream, frame in heapq.merge(*tracks, key=itemgetter(0)):
            output.mux(stream.encode(frame))


def picture_track(container: InputContainer) -> Any:
    """Return the first video stream that is not an album's cover, if there is one."""
    cover = av.stream.Disposition.attached_pic
    return next((s for s in container.streams.video if not s.disposition & cover), None)


def read_pictures(source: Source, start: Seconds = 0, end: Seconds = inf) -> Pictures:
    """Yield each video frame with its time from `start`, on the clock that `read_audio` keeps."""
    with open_media(source) as container:
        track, origin = picture_track(container), origin_of(container)
        if not track or not track.codec_context:
            return
        track.codec_context.thread_type = "AUTO"
        if start:
            container.seek(int((origin + start) * av.time_base))
        step, last = 1 / float(track.guessed_rate or 25), None
        for frame in _decoded(container, track):
            stamp = frame.time if frame.time is not None else origin + (last or 0) + step
            if last is not None and not -1 < stamp - origin - last < LONGEST_GAP:
                origin = stamp - last - step  # The clock has restarted.
            last = stamp - origin
            if last >= end:
                return
            if last >= start:
                # Pixels need not be square, and only the track knows.
                frame.opaque = float(track.sample_aspect_ratio or 1)
                yield last - start, frame


def _decoded(container: InputContainer, track: Any) -> Iterator[av.VideoFrame]:
    for packet in packets(container, [track]):
        try:
            yield from packet.decode()
        except av.FFmpegError:
            continue


def _video_stream(output: Any, first: av.VideoFrame, most_lines: int) -> Any:
    stream = output.add_stream("libx264", 25, {"preset": "superfast", "crf": "25", "g": "50"})
    height = min(first.height, most_lines)
    width = first.width * first.opaque * height / first.height  # type: ignore[operator]
    coder = stream.codec_context
    coder.width, coder.height = 2 * round(width / 2), 2 * round(height / 2)
    coder.pix_fmt, coder.time_base = "yuv420p", MILLISECOND
    return stream


def _sound_frames(sound: Iterable[Samples], stream: Any, rate: int) -> Iterator[Any]:
    done = 0
    for block in sound:
        # A second at a time, so that sound and pictures stay close in the file.
        for samples in (block[at : at + rate] for at in range(0, len(block), rate)):
            frame = av.AudioFrame.from_ndarray(samples[None], format="flt", layout="mono")
            frame.sample_rate, frame.pts, frame.time_base = rate, done, Fraction(1, rate)
            yield done / rate, stream, frame
            done += len(samples)
    yield done / rate, stream, None


def _picture_frames(pictures: Pictures, stream: Any) -> Iterator[Any]:
    last, coder = -1, stream.codec_context
    for time, picture in pictures:
        if round(time / MILLISECOND) > last:
            last = round(time / MILLISECOND)
            frame = picture.reformat(coder.width, coder.height, coder.pix_fmt)
            frame.pts, frame.time_base = last, MILLISECOND
            frame.pict_type = av.video.frame.PictureType.NONE
            yield time, stream, frame
    yield last / 1000, stream, None
