"""Make sure that a browser can play a recording, on the clock that its words are timed by."""

import tempfile

from av.container import InputContainer
from django.conf import settings
from django.core.files import File

from bnsite.archive.encoding import Encoding, encode, picture_track
from bnsite.archive.models import Recording
from bnsite.storage import Stored
from transcription.audio import RATE, Source, open_media, origin_of, read_audio

# FFmpeg's name for a container -> its media subtype, and the codecs that browsers play in it.
PLAYABLE = {
    "mp3": ("mpeg", {"mp3"}),
    "mov": ("mp4", {"aac", "mp3", "h264"}),
    "ogg": ("ogg", {"opus", "vorbis"}),
    "matroska": ("webm", {"opus", "vorbis", "vp8", "vp9", "av1"}),
    "flac": ("flac", {"flac"}),
    "wav": ("wav", {"pcm_s16le", "pcm_s24le"}),
}
SOUND_COPY = Encoding(
    "webm", "audio/webm", "libopus", RATE, {"b": "24000", "compression_level": "1"}
)


def prepare_playback(recording: Recording) -> None:
    original = Stored(recording.original)
    if media_type := playable_type(original):
        recording.media_type = media_type
    else:
        with tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR) as file:
            encode(file, SOUND_COPY, read_audio(original))
            recording.listening_copy.save("copy.webm", File(file), save=False)
        recording.media_type = SOUND_COPY.media_type
    recording.save(update_fields=["media_type", "listening_copy"])


def playable_type(path: Source) -> str | None:
    with open_media(path) as container:
        subtype, codecs = PLAYABLE.get(container.format.name.split(",")[0], ("", set()))
        pictures = picture_track(container)
        streams = [container.streams.audio[0], *([pictures] if pictures else [])]
        if not all(
            s.codec_context and s.codec_context.codec.canonical_name in codecs for s in streams
        ):
            return None
        starts_late = origin_of(container) > 0.2
        if starts_late or not container.duration or (subtype == "mpeg" and _varies(container)):
            return None
        return f"{'video' if pictures else 'audio'}/{subtype}"


def _varies(container: InputContainer) -> bool:
    """A browser can only guess where a time lies in an MP3 whose bit rate varies."""
    sizes = [packet.size for packet in container.demux(container.streams.audio[0])][1:-2]
    return max(sizes, default=0) - min(sizes, default=0) > 1
