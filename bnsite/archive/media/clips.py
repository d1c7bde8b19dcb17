"""A stretch of a recording as a file of its own. Made on request, and never kept."""

import tempfile
from functools import partial
from typing import IO

from django.conf import settings

from bnsite.archive.media.encoding import Encoding, encode, read_pictures
from bnsite.archive.media.pauses import Cut, cut_points
from bnsite.archive.media.playback import played_sound
from bnsite.archive.models import Recording
from bnsite.core.storage import Stored
from transcription.audio import RATE
from transcription.audio.mixing import read_audio
from transcription.errors import InputError
from transcription.words import Seconds, within

CLIP_FORMATS = {
    "mp3": Encoding("mp3", "audio/mpeg", "libmp3lame", 48_000, {"b": "128000"}),
    "wav": Encoding("wav", "audio/wav", "pcm_s16le", 48_000),
    "mp4": Encoding("mp4", "video/mp4", "aac", 48_000, {"b": "128000"}, height=720),
}
LONGEST_CLIP: Seconds = 600
# A time this near to a word's edge means that edge. Any other is cut as it was asked for.
NEAR: Seconds = 0.5


def clip_edges(recording: Recording, start: Seconds, end: Seconds) -> Cut:
    """Move two times to the pauses around the words that lie between them."""
    span = within(recording.words, start, end)
    if not (words := recording.words[span]):
        return Cut(start, end)
    # What is played is quick to seek in, which a broadcast stream is not.
    read = partial(read_audio, Stored(recording.played), RATE)
    try:
        cut = cut_points(read, recording.words, span)
    except InputError, OSError:
        # Words can be quoted even if their sound is damaged or missing.
        return Cut(start, end)
    return Cut(
        cut.start if start > words[0].start - NEAR else start,
        cut.end if end < words[-1].end + NEAR else end,
    )


def cut_clip(recording: Recording, start: Seconds, end: Seconds, encoding: Encoding) -> IO[bytes]:
    """Return a temporary file of the stretch between two times, cut in the pauses."""
    start, end = clip_edges(recording, start, end)
    sound = played_sound(recording, encoding.rate, start, end)
    pictures = read_pictures(Stored(recording.played), start, end) if encoding.height else None
    file = tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR)  # noqa: SIM115
    encode(file, encoding, sound, pictures)
    file.seek(0)
    return file
