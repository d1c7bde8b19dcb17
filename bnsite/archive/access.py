"""Look a row up for a request. What its user may not see does not exist."""

from collections.abc import Mapping
from typing import Any

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from bnsite.archive.models import Collection, Recording


def collection_for(request: HttpRequest, pk: int) -> Collection:
    return get_object_or_404(Collection.objects.visible_to(request.user), pk=pk)


def recording_for(request: HttpRequest, pk: int) -> Recording:
    visible = Recording.objects.visible_to(request.user)
    return get_object_or_404(visible.select_related("collection"), pk=pk)


def model_for(kinds: Mapping[str, Any], kind: str) -> Any:
    """Return the model of the kind of thing that an address names."""
    if kind not in kinds:
        raise Http404
    return kinds[kind]


def binned_for(kinds: Mapping[str, Any], kind: str, pk: int) -> Any:
    return get_object_or_404(model_for(kinds, kind).everything.exclude(removed=None), pk=pk)


def site_of(request: HttpRequest) -> str:
    return request.build_absolute_uri("/").rstrip("/")
