from operator import attrgetter

from django.contrib import messages
from django.db import transaction
from django.db.models import Count, Sum
from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from bnsite.accounts.roles import admin_only
from bnsite.archive.editing import EditError
from bnsite.archive.forms import CollectionForm, CorrectionForm, NewCollectionForm, StoryEditForm
from bnsite.archive.models import Collection, Correction, Recording
from bnsite.archive.operations import apply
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
    stories = found.stories_with_words()
    edits = [
        *found.corrections.select_related("author"),
        *found.story_edits.select_related("author"),
    ]
    context = {
        "recording": found,
        "stories": stories,
        "length": max(found.duration or 0, stories[-1][0].end if stories else 0),
        "history": sorted(edits, key=attrgetter("created"), reverse=True),
    }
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
        return _not_saved(request, found, _causes(form))
    apply(correction)
    return redirect(f"{found.get_absolute_url()}?t={correction.start:.3f}")


@require_POST
@transaction.atomic
def edit_story(request: HttpRequest, pk: int) -> HttpResponse:
    found, form = get_object_or_404(Recording, pk=pk), StoryEditForm(request.POST)
    if not form.is_valid():
        return _not_saved(request, found, _causes(form))
    # Every change makes new rows, so a page that has missed one names a story that is gone.
    if not (story := found.stories.filter(pk=form.cleaned_data["story"]).first()):
        typed = f" You had typed “{form.cleaned_data['title']}”." * (
            request.POST["action"] == "rename"
        )
        return _not_saved(request, found, f"The stories changed meanwhile; try again.{typed}")
    try:
        edit = form.edit_of(story)
    except EditError as error:
        return _not_saved(request, found, str(error))
    edit.author_id = request.user.pk
    apply(edit)
    return redirect(f"{found.get_absolute_url()}?t={edit.openings[-1][0]:.3f}")


def _causes(form: BaseForm) -> str:
    return " ".join(str(cause) for causes in form.errors.values() for cause in causes)


def _not_saved(request: HttpRequest, recording: Recording, cause: str) -> HttpResponse:
    messages.error(request, f"Nothing was saved. {cause}")
    return redirect(recording)


def _collections_page(request: HttpRequest, form: NewCollectionForm) -> HttpResponse:
    listed = Collection.objects.annotate(
        recording_count=Count("recordings"), seconds=Sum("recordings__duration")
    ).order_by("name")
    return render(request, "archive/collections.html", {"collections": listed, "form": form})
