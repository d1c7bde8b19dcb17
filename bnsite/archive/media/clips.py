"""A stretch of a recording as a file of its own. Made on request, and never kept."""

import tempfile
from typing import IO

from django.conf import settings

from bnsite.archive.media.encoding import Encoding, encode, read_pictures
from bnsite.archive.media.playback import played_sound
from bnsite.archive.models import Recording
from bnsite.core.storage import Stored
from transcription.words import Seconds

CLIP_FORMATS = {
    "mp3": Encoding("mp3", "audio/mpeg", "libmp3lame", 48_000, {"b": "128000"}),
    "wav": Encoding("wav", "audio/wav", "pcm_s16le", 48_000),
    "mp4": Encoding("mp4", "video/mp4", "aac", 48_000, {"b": "128000"}, height=720),
}
LONGEST_CLIP: Seconds = 600
# Word times are not exact, and a cut through a word is worse than a breath too many.
HANDLE: Seconds = 0.25


def cut_clip(recording: Recording, start: Seconds, end: Seconds, encoding: Encoding) -> IO[bytes]:
    start, end = max(start - HANDLE, 0), end + HANDLE
    sound = played_sound(recording, encoding.rate, start, end)
    pictures = read_pictures(Stored(recording.played), start, end) if encoding.height else None
    file = tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR)  # noqa: SIM115
    encode(file, encoding, sound, pictures)
    file.seek(0)
    return file
