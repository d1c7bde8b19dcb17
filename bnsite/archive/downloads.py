"""A recording's sound and words as files, in the same way for pages and the API."""

from pathlib import PurePath

from django.core.exceptions import BadRequest
from django.http import Http404, HttpResponse, HttpResponseBase

from bnsite.archive.exports import result_of
from bnsite.archive.media.clips import CLIP_FORMATS, cut_clip
from bnsite.archive.media.damage import check_playable_copy
from bnsite.archive.media.ranges import ranged_response
from bnsite.archive.models import Recording
from bnsite.core.downloads import file_download, text_download
from bnsite.core.formats import FORMATS, timecode
from bnsite.core.storage import Stored
from transcription.errors import InputError
from transcription.words import Seconds


def played_media(recording: Recording, byte_ranges: str) -> HttpResponseBase:
    """Return what the player plays, or the part of it that a Range header asks for."""
    if not recording.media_type:
        raise Http404
    if not check_playable_copy(recording):
        text = "Its playable copy is damaged, and is being made again."
        return HttpResponse(text, "text/plain", status=503, headers={"Retry-After": "10"})
    return ranged_response(byte_ranges, recording.played, recording.media_type)


def original_download(recording: Recording) -> HttpResponseBase:
    """Return the file as it was uploaded."""
    if recording.is_text:
        raise Http404
    suffix = PurePath(str(recording.original)).suffix[1:] or "bin"
    file = Stored(recording.original).open("rb")
    return file_download(file, recording.title, suffix, "application/octet-stream")


def clip_download(
    recording: Recording, start: Seconds, end: Seconds, format: str
) -> HttpResponseBase:
    """Return the sound between two times, cut in the pauses. Raises BadRequest."""
    if not recording.media_type or start >= (recording.duration or 0):
        raise BadRequest("There is no sound at that time.")
    encoding = CLIP_FORMATS[format]
    try:
        file = cut_clip(recording, start, end, encoding)
    except InputError as error:
        raise BadRequest(f"No clip could be cut: {error}.") from error
    name = f"{recording.title} {timecode(start).replace(':', '.')}"
    return file_download(file, name, format, encoding.media_type)


def export_download(recording: Recording, format: str, t: Seconds | None) -> HttpResponse:
    """Return the whole transcript or, with a time, the story that is on then. Raises BadRequest."""
    output, stories, name = FORMATS[format], recording.stories_with_words(), recording.title
    if not recording.transcript:
        raise BadRequest("This recording has no transcript yet.")
    if output.needs_times and not recording.has_times:
        raise BadRequest(f"{output.label} needs times, and an imported text has none.")
    if output.needs_speakers and not recording.turns:
        raise BadRequest(f"{output.label} needs speakers, and this recording has none.")
    if t is not None and (shown := recording.story_at(t)):
        story, _ = shown
        stories, name = [shown], story.title
    text = output.write(result_of(recording, stories))
    return text_download(f"{text}\n", name, format, output.media_type)
