"""The recordings that are likeliest to have errors, and the way to their worst stories."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from bnsite.archive.access import collection_for, recording_for
from bnsite.archive.estimates import worst_first, worst_story
from bnsite.archive.models import Collection
from bnsite.jobs import queue
from bnsite.jobs.models import Job
from bnsite.web.paging import steps_from

PAGE = 50


@require_safe
def review(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    collection = collection_for(request, pk) if pk is not None else None
    recordings, collections = worst_first(request.user), Collection.objects.visible_to(request.user)
    if collection:
        recordings, collections = (
            recordings.filter(collection=pk),
            collections.filter(pk=collection.pk),
        )
    page = Paginator(recordings.prefetch_related("collection"), PAGE).get_page(
        request.GET.get("page")
    )
    estimating = Job.objects.filter(kind=Job.Kind.ESTIMATE, state__in=queue.UNFINISHED)
    context = {
        "collection": collection,
        "page": page,
        **steps_from(page),
        "has_rough": any(recording.is_estimate_rough for recording in page),
        "is_behind": estimating.filter(collection__in=collections).exists(),
    }
    return render(request, "archive/review.html", context)


@require_safe
def worst(request: HttpRequest, pk: int) -> HttpResponse:
    found = recording_for(request, pk)
    return redirect(worst_story(found) or found)
