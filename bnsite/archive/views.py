from django.contrib import messages
from django.db.models import Count, Sum
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from bnsite.accounts.roles import admin_only
from bnsite.archive.forms import CollectionForm, CorrectionForm, NewCollectionForm
from bnsite.archive.models import Collection, Correction, Recording
from bnsite.archive.operations import correct
from bnsite.archive.ranges import ranged_response


@require_safe
def collections(request: HttpRequest) -> HttpResponse:
    return _collections_page(request, NewCollectionForm())


@admin_only
@require_POST
def add_collection(request: HttpRequest) -> HttpResponse:
    form = NewCollectionForm(request.POST)
    return redirect(form.save()) if form.is_valid() else _collections_page(request, form)


@admin_only
def collection_settings(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_object_or_404(Collection, pk=pk)
    form = CollectionForm(request.POST or None, instance=collection)
    if form.is_valid():
        form.save()
        messages.success(request, "Saved. Rescore applies this to the recordings that are here.")
        return redirect(collection)
    return render(request, "archive/settings.html", {"collection": collection, "form": form})


@require_safe
def recording(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Recording.objects.select_related("collection", "transcript"), pk=pk)
    context = {"recording": found, "stories": found.stories_with_words()}
    return render(request, "archive/recording.html", context)


@require_safe
def media(request: HttpRequest, pk: int) -> HttpResponseBase:
    found = get_object_or_404(Recording, pk=pk)
    if not found.media_type:
        raise Http404
    return ranged_response(request, found.listening_copy or found.original, found.media_type)


@require_POST
def add_correction(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Recording.objects.exclude(transcript=None), pk=pk)
    correction = Correction(recording=found, author_id=request.user.pk)
    form = CorrectionForm(request.POST, instance=correction)
    if not form.is_valid():
        causes = " ".join(str(cause) for causes in form.errors.values() for cause in causes)
        messages.error(request, f"The correction was not saved. {causes}")
        return redirect(found)
    correct(correction)
    return redirect(f"{found.get_absolute_url()}?t={correction.start:.2f}")


def _collections_page(request: HttpRequest, form: NewCollectionForm) -> HttpResponse:
    listed = Collection.objects.annotate(
        recording_count=Count("recordings"), seconds=Sum("recordings__duration")
    ).order_by("name")
    return render(request, "archive/collections.html", {"collections": listed, "form": form})
