"""Make sure that a browser can play a recording, on the clock that its words are timed by."""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import av
from av.container import InputContainer
from django.conf import settings
from django.core.files import File

from bnsite.archive.encoding import Encoding, encode, picture_track, read_pictures
from bnsite.archive.models import Recording
from bnsite.formats import timecode
from bnsite.storage import Stored
from transcription.audio import (
    RATE,
    Samples,
    Source,
    Track,
    check_length,
    may_restart,
    open_media,
    origin_of,
    read_audio,
    sound_track,
    sound_tracks,
)
from transcription.tracks import speech_track
from transcription.words import Seconds

# FFmpeg's name for a container -> its media subtype, and the codecs that browsers play in it.
PLAYABLE = {
    "mp3": ("mpeg", {"mp3"}),
    "mov": ("mp4", {"aac", "mp3", "h264"}),
    "ogg": ("ogg", {"opus", "vorbis"}),
    "matroska": ("webm", {"opus", "vorbis", "vp8", "vp9", "av1"}),
    "flac": ("flac", {"flac"}),
    "wav": ("wav", {"pcm_s16le", "pcm_s24le"}),
}
# Quick to make, so that a recording can be heard as soon as it can be searched.
SOUND_COPY = Encoding(
    "webm", "audio/webm", "libopus", RATE, {"b": "24000", "compression_level": "1"}
)
FILM_COPY = Encoding("mp4", "video/mp4", "aac", 32_000, {"b": "64000"}, height=360)
# A browser and FFmpeg may disagree about a timestamp that is further out than this.
SLACK: Seconds = 0.2
MISSING: Seconds = 2


@dataclass(frozen=True)
class Inspection:
    # None where a browser cannot play it, or not seek in it exactly.
    media_type: str | None
    has_pictures: bool
    # What a header promises, where that can be relied on, and how much sound there is.
    stated: Seconds | None
    found: Seconds


def prepare_playback(recording: Recording) -> bool:
    """Return whether it has pictures that are still to be copied."""
    recording.track = speech_track(Stored(recording.original)).number
    seen = inspect(recording.sound)
    if seen.media_type:
        recording.media_type, recording.duration = seen.media_type, seen.found
    else:
        recording.duration = _copy(recording, SOUND_COPY, lambda done: None)
    if seen.stated and seen.stated - recording.duration > MISSING:
        ends = map(timecode, (recording.duration, seen.stated))
        recording.flaw = f"The sound ends at {' of '.join(ends)}. The file may be cut short."
    recording.save(update_fields=["track", "media_type", "duration", "flaw"])
    return seen.has_pictures and not seen.media_type


def copy_with_pictures(recording: Recording, progress: Callable[[Seconds], object]) -> None:
    _copy(recording, FILM_COPY, progress)


def inspect(source: Source) -> Inspection:
    with open_media(source) as container:
        subtype, codecs = PLAYABLE.get(container.format.name.split(",")[0], ("", set()))
        sound, pictures = sound_track(container, source), picture_track(container)
        fits = len(sound_tracks(container)) == 1 and all(
            track.codec_context and track.codec_context.codec.canonical_name in codecs
            for track in (sound, *([pictures] if pictures else []))
        )
        # Browsers decode eight-bit 4:2:0 pictures, and not always the others.
        fits = fits and (not pictures or pictures.codec_context.pix_fmt in ("yuv420p", "yuvj420p"))
        stated = container.duration / av.time_base if container.duration else None
        found, is_regular = _walk(container, sound) if fits else (0, False)
        is_whole = stated is not None and abs(stated - found) < MISSING
        is_playable = is_regular and is_whole and origin_of(container) < SLACK
        is_estimate = may_restart(container) or container.format.name in ("mp3", "aac", "ac3")
        media_type = f"{'video' if pictures else 'audio'}/{subtype}" if is_playable else None
        return Inspection(media_type, bool(pictures), None if is_estimate else stated, found)


def _walk(container: InputContainer, sound: av.AudioStream) -> tuple[Seconds, bool]:
    """Where the sound ends, and whether it runs there evenly from time zero."""
    reached, is_even, sizes = origin_of(container), True, []
    try:
        for packet in container.demux(sound):
            if packet.pts is not None and packet.time_base:
                is_even &= abs(packet.pts * packet.time_base - reached) < SLACK
                is_even &= (packet.duration or 0) * packet.time_base < 1
                reached = float((packet.pts + (packet.duration or 0)) * packet.time_base)
                sizes.append(packet.size)
    except av.FFmpegError:
        is_even = False
    check_length(reached - origin_of(container))
    # A browser can only guess where a time lies in an MP3 whose bit rate varies.
    varies = (
        container.format.name == "mp3"
        and max(sizes[1:-1], default=0) - min(sizes[1:-1], default=0) > 1
    )
    return reached - origin_of(container), is_even and not varies


def _copy(
    recording: Recording, encoding: Encoding, progress: Callable[[Seconds], object]
) -> Seconds:
    """Put it in place of any earlier copy, and return its length."""
    count = 0

    def counted(track: Track) -> Iterator[Samples]:
        nonlocal count
        for block in read_audio(track, encoding.rate):
            count += len(block)
            progress(count / encoding.rate)
            yield block

    earlier, copy = recording.playable_copy.name, recording.playable_copy
    with tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR) as file:
        pictures = read_pictures(recording.sound) if encoding.height else None
        encode(file, encoding, counted(recording.sound), pictures)
        copy.save(f"copy.{encoding.container}", File(file), save=False)
    recording.media_type = encoding.media_type
    # A first copy leaves the type blank, so that a job that is interrupted here starts again.
    changes = {
        "playable_copy": copy.name,
        **({"media_type": encoding.media_type} if encoding.height else {}),
    }
    is_there = Recording.everything.filter(pk=recording.pk).update(**changes)
    if unwanted := earlier if is_there else copy.name:
        copy.storage.delete(unwanted)
    return count / encoding.rate
