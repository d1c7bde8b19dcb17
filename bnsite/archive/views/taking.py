"""Take something away: a quotation, a clip or an export."""

from dataclasses import asdict
from pathlib import PurePath

from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.views.decorators.http import require_safe

from bnsite.accounts.roles import admin_only
from bnsite.archive.access import recording_for, site_of
from bnsite.archive.clips import CLIP_FORMATS, cut_clip
from bnsite.archive.exports import result_of
from bnsite.archive.forms import ClipForm, ExportForm, StretchForm
from bnsite.archive.quotations import quote
from bnsite.downloads import file_download, text_download
from bnsite.formats import FORMATS, timecode
from bnsite.forms import cleaned
from bnsite.storage import Stored
from transcription.errors import InputError


@require_safe
def quotation(request: HttpRequest, pk: int) -> HttpResponse:
    found = recording_for(request, pk)
    if not (quoted := quote(found, **cleaned(StretchForm(request.GET)), site=site_of(request))):
        raise BadRequest("Nothing is said between those times.")
    return JsonResponse(asdict(quoted))


@require_safe
def clip(request: HttpRequest, pk: int) -> HttpResponseBase:
    found, asked = recording_for(request, pk), cleaned(ClipForm(request.GET))
    if not found.media_type or asked["start"] >= (found.duration or 0):
        raise BadRequest("There is no sound at that time.")
    encoding = CLIP_FORMATS[asked["format"]]
    try:
        file = cut_clip(found, asked["start"], asked["end"], encoding)
    except InputError as error:
        raise BadRequest(f"No clip could be cut: {error}.") from error
    name = f"{found.title} {timecode(asked['start']).replace(':', '.')}"
    return file_download(file, name, asked["format"], encoding.media_type)


@require_safe
def export(request: HttpRequest, pk: int) -> HttpResponse:
    found, asked = recording_for(request, pk), cleaned(ExportForm(request.GET))
    form, stories, name = FORMATS[asked["format"]], found.stories_with_words(), found.title
    if not found.transcript:
        raise BadRequest("This recording has no transcript yet.")
    if form.needs_times and not found.has_times:
        raise BadRequest(f"{form.label} needs times, and an imported text has none.")
    if asked["t"] is not None and (story := found.story_at(asked["t"])):
        stories, name = [story], story[0].title
    text = form.write(result_of(found, stories))
    return text_download(f"{text}\n", name, asked["format"], form.media_type)


@admin_only
@require_safe
def original(request: HttpRequest, pk: int) -> HttpResponseBase:
    if (found := recording_for(request, pk)).is_text:
        raise Http404
    suffix = PurePath(str(found.original)).suffix[1:] or "bin"
    return file_download(
        Stored(found.original).open("rb"), found.title, suffix, "application/octet-stream"
    )
