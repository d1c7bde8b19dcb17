"""Make sure that a browser can play a recording, on the clock that its words are timed by."""

import tempfile
from pathlib import Path

import av
from av.container import InputContainer
from django.conf import settings
from django.core.files import File

from bnsite.archive.models import Recording
from transcription.audio import RATE, open_media, read_audio

# FFmpeg's name for a container -> its media subtype, and the codecs that browsers play in it.
PLAYABLE = {
    "mp3": ("mpeg", {"mp3"}),
    "mov": ("mp4", {"aac", "mp3", "h264"}),
    "ogg": ("ogg", {"opus", "vorbis"}),
    "matroska": ("webm", {"opus", "vorbis", "vp8", "vp9", "av1"}),
    "flac": ("flac", {"flac"}),
    "wav": ("wav", {"pcm_s16le", "pcm_s24le"}),
}
COPY_BITS = 24_000


def prepare_playback(recording: Recording) -> None:
    path = Path(recording.original.path)
    if media_type := playable_type(path):
        recording.media_type = media_type
    else:
        with tempfile.NamedTemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR) as file:
            _write_copy(path, file.name)
            recording.listening_copy.save("copy.webm", File(file), save=False)
        recording.media_type = "audio/webm"
    recording.save(update_fields=["media_type", "listening_copy"])


def playable_type(path: Path) -> str | None:
    with open_media(path) as container:
        subtype, codecs = PLAYABLE.get(container.format.name.split(",")[0], ("", set()))
        covers = av.stream.Disposition.attached_pic
        pictures = [s for s in container.streams.video if not s.disposition & covers]
        streams = [container.streams.audio[0], *pictures]
        if not all(
            s.codec_context and s.codec_context.codec.canonical_name in codecs for s in streams
        ):
            return None
        starts_late = (container.start_time or 0) / av.time_base > 0.2
        if starts_late or not container.duration or (subtype == "mpeg" and _varies(container)):
            return None
        return f"{'video' if pictures else 'audio'}/{subtype}"


def _varies(container: InputContainer) -> bool:
    """A browser can only guess where a time lies in an MP3 whose bit rate varies."""
    sizes = [packet.size for packet in container.demux(container.streams.audio[0])][1:-2]
    return max(sizes, default=0) - min(sizes, default=0) > 1


def _write_copy(source: Path, target: str) -> None:
    with av.open(target, "w", format="webm") as output:
        options = {"b": str(COPY_BITS), "compression_level": "1"}
        stream = output.add_stream("libopus", RATE, options, layout="mono")
        for samples in read_audio(source):
            frame = av.AudioFrame.from_ndarray(samples[None], format="flt", layout="mono")
            frame.sample_rate = RATE
            output.mux(stream.encode(frame))
        output.mux(stream.encode(None))
