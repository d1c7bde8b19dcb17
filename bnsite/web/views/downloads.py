"""Quotations, clips, exports and originals."""

from dataclasses import asdict

from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.views.decorators.http import require_safe

from bnsite.accounts.roles import admin_only
from bnsite.archive.access import recording_for, site_of
from bnsite.archive.downloads import clip_download, export_download, original_download
from bnsite.archive.forms import ClipForm, ExportForm, StretchForm
from bnsite.archive.quotations import quote
from bnsite.core.forms import cleaned


@require_safe
def quotation(request: HttpRequest, pk: int) -> HttpResponse:
    found = recording_for(request, pk)
    quoted = quote(found, **cleaned(StretchForm(request.GET)), site=site_of(request))
    return JsonResponse(asdict(quoted))


@require_safe
def clip(request: HttpRequest, pk: int) -> HttpResponseBase:
    return clip_download(recording_for(request, pk), **cleaned(ClipForm(request.GET)))


@require_safe
def export(request: HttpRequest, pk: int) -> HttpResponse:
    return export_download(recording_for(request, pk), **cleaned(ExportForm(request.GET)))


@admin_only
@require_safe
def original(request: HttpRequest, pk: int) -> HttpResponseBase:
    return original_download(recording_for(request, pk))
