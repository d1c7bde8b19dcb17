"""Make sure that a browser can play a recording, on the clock that its words are timed by."""

import tempfile
from collections.abc import Callable, Iterator
from math import inf

from django.conf import settings
from django.core.files import File
from django.db import transaction

from bnsite.archive.media.encoding import Encoding, encode, picture_track, read_pictures
from bnsite.archive.models import Recording
from bnsite.core.loose_files import release
from bnsite.core.notices import cut_short
from transcription.audio import RATE, Samples
from transcription.audio.channels import Channel
from transcription.audio.containers import audio_tracks, open_media
from transcription.audio.extent import extent_of
from transcription.audio.levels import levelled
from transcription.audio.mixing import Mix, read_audio
from transcription.audio.wav import wav_length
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
VIDEO_COPY = Encoding("mp4", "video/mp4", "aac", 32_000, {"b": "64000"}, height=360)


def prepare_playback(recording: Recording) -> bool:
    """Return whether it has pictures that are still to be copied."""
    media_type, has_pictures = _as_played_by_browsers(recording.sound)
    extent = extent_of(recording.sound)
    if media_type and extent and extent.is_regular and not recording.is_levelled:
        recording.media_type, recording.duration = media_type, extent.found
        _put_in_place(recording, "")
    else:
        recording.duration = _copy(recording, SOUND_COPY, lambda done: None)
    recording.flaw = recording.file_flaw = cut_short(extent)
    recording.save(update_fields=["media_type", "duration", "flaw", "file_flaw"])
    return has_pictures and bool(recording.playable_copy)


def level_playback(recording: Recording) -> bool:
    """Raise its quiet speech for the player and clips. Return as `prepare_playback` does."""
    recording.is_levelled = True
    # Until their copy is ready, the pictures that there are stay.
    if not (has_pictures := _as_played_by_browsers(recording.sound)[1]):
        _copy(recording, SOUND_COPY, lambda done: None)
    recording.save(update_fields=["is_levelled", "media_type"])
    return has_pictures


def make_playable_copy(recording: Recording, progress: Callable[[Seconds], object]) -> None:
    """Copy its sound, with any pictures."""
    _, has_pictures = _as_played_by_browsers(recording.sound)
    _copy(recording, VIDEO_COPY if has_pictures else SOUND_COPY, progress)


def played_sound(
    recording: Recording, rate: int, start: Seconds = 0, end: Seconds = inf
) -> Iterator[Samples]:
    """Read a recording's sound for playing: the channels that are recognised, at the same level."""
    blocks = read_audio(recording.sound, rate, start, end)
    return levelled(blocks, rate) if recording.is_levelled else blocks


def _as_played_by_browsers(sound: Mix) -> tuple[str | None, bool]:
    """Its media type, if a browser would play just these channels; and whether it has pictures."""
    with sound.open("rb") as file:
        is_whole = not ((length := wav_length(file)) and length.is_understated)
    with open_media(sound) as container:
        subtype, codecs = PLAYABLE.get(container.format.name.split(",")[0], ("", set()))
        (first, *others), pictures = audio_tracks(container), picture_track(container)
        # A browser plays one track, and drops some channels of surround sound.
        is_plain = not others and first.codec_context.layout.nb_channels <= 2
        fits = is_whole and is_plain and sound.channels == (Channel(0),)
        fits = fits and all(
            track.codec_context and track.codec_context.codec.canonical_name in codecs
            for track in (first, *([pictures] if pictures else []))
        )
        # Browsers decode eight-bit 4:2:0 pictures, and not always the others.
        fits = fits and (not pictures or pictures.codec_context.pix_fmt in ("yuv420p", "yuvj420p"))
        return f"{'video' if pictures else 'audio'}/{subtype}" if fits else None, bool(pictures)


def _copy(
    recording: Recording, encoding: Encoding, progress: Callable[[Seconds], object]
) -> Seconds:
    """Put it in place of any earlier copy, and return its length."""
    count = 0

    def counted() -> Iterator[Samples]:
        nonlocal count
        for block in played_sound(recording, encoding.rate):
            count += len(block)
            progress(count / encoding.rate)
            yield block

    field = recording.playable_copy.field
    with tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR) as file:
        pictures = read_pictures(recording.sound) if encoding.height else None
        encode(file, encoding, counted(), pictures)
        name = field.generate_filename(recording, f"copy.{encoding.container}")
        name = field.storage.save(name, File(file))
    recording.media_type = encoding.media_type
    # A first copy leaves the type blank, so that a job that is interrupted here starts again.
    changes = {"media_type": encoding.media_type} if pictures else {}
    _put_in_place(recording, name, playable_size=field.storage.size(name), **changes)
    return count / encoding.rate


@transaction.atomic
def _put_in_place(recording: Recording, copy: str, **changes: object) -> None:
    """Play this copy from now on or, if it is blank, the original."""
    earlier, recording.playable_copy = recording.playable_copy.name, copy
    is_there = Recording.everything.filter(pk=recording.pk).update(playable_copy=copy, **changes)
    if unwanted := earlier if is_there else copy:
        release(unwanted)
