from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST, require_safe

from bnsite.accounts.roles import admin_only
from bnsite.archive.access import collection_for, recording_for
from bnsite.archive.models import Collection, Recording, Story
from bnsite.core.forms import cleaned
from bnsite.core.soft_deletion import KEPT_FOR
from bnsite.ingest import caption_names
from bnsite.ingest.batches import FEW, NOT_MEDIA
from bnsite.ingest.captions import set_captions
from bnsite.ingest.forms import EditForm
from bnsite.ingest.models import Upload
from bnsite.ingest.unfinished import unfinished_uploads
from bnsite.web.paging import steps_from
from bnsite.workflows.bin import discard_recordings
from bnsite.workflows.intake import take_posted
from bnsite.workflows.jobs import latest_transcriptions
from bnsite.workflows.recordings import edit_recordings
from bnsite.workflows.rescore import enqueue_rescoring
from transcription.errors import InputError, TextError

PAGE = 50
MOST_NOTICES = 100


class FilterForm(forms.Form):
    find = forms.CharField(required=False, max_length=200)
    undated = forms.BooleanField(required=False)


@require_safe
def collection(request: HttpRequest, pk: int) -> HttpResponse:
    found = collection_for(request, pk)
    page = Paginator(_filtered(found, request.GET).order_by("-pk"), PAGE).get_page(
        request.GET.get("page")
    )
    shown = [recording.pk for recording in page]
    jobs = latest_transcriptions(shown)
    stories = Story.objects.filter(recording__in=shown).order_by().values_list("recording")
    counts = dict(stories.annotate(Count("pk")))
    context = {
        "collection": found,
        "count": page.paginator.count,
        **steps_from(page),
        "rows": [(one, jobs.get(one.pk), counts.get(one.pk, 0)) for one in page],
        "largest_upload": settings.LARGEST_UPLOAD,
        "few": FEW,
        "not_media": " ".join(sorted(NOT_MEDIA)),
        "caption_suffixes": " ".join(sorted(caption_names.SUFFIXES)),
    }
    if request.user.is_staff:
        noted = found.uploads.exclude(message="").filter(is_dismissed=False)
        lists = {
            "notices": noted.exclude(state=Upload.State.WAITING),
            "unfinished": unfinished_uploads().filter(collection=found),
        }
        context |= {name: own[:MOST_NOTICES] for name, own in lists.items()}
        context["counts"] = {name: own.count() for name, own in lists.items()}
    return render(request, "archive/collection.html", context)


@admin_only
@require_POST
def upload(request: HttpRequest, pk: int) -> HttpResponse:
    """Take files from a browser without scripts. With them, files go in slices through the API."""
    found = uploadable_collection(pk)
    if not take_posted(found, request.FILES.getlist("uploads")):
        messages.error(request, "Choose a file to upload.")
    return redirect(found)


@admin_only
@require_POST
def rescore(request: HttpRequest, pk: int) -> HttpResponse:
    found = collection_for(request, pk)
    count = enqueue_rescoring(found)
    messages.success(request, f"Rescoring {count} recording{pluralize(count)}. Corrections stay.")
    return redirect(found)


@admin_only
@require_POST
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    """Edit, move or remove the recordings that were ticked, or all that the list's filter shows."""
    found, posted = collection_for(request, pk), request.POST
    chosen = _filtered(found, posted)
    if "every" not in posted:
        chosen = chosen.filter(
            pk__in=[one for one in posted.getlist("recording") if one.isdecimal() and len(one) < 18]
        )
    if not (count := chosen.count()):
        messages.error(request, "Tick some recordings first.")
        return redirect(found)
    action, things = posted.get("action"), f"{count:,} recording{pluralize(count)}"
    form = EditForm(posted if action == "save" else None)
    if found.is_invented:
        del form.fields["collection"]
    if count > 1:
        form.fields["title"].widget = forms.HiddenInput()
    if action == "remove-now":
        discard_recordings(found, chosen)
        messages.success(request, f"The bin holds the {things} for {KEPT_FOR.days} days.")
        return redirect(found)
    try:
        if form.is_valid():
            edit_recordings(chosen, form.details, form.cleaned_data.get("collection"))
            messages.success(request, f"Saved for {things}.")
            return redirect(found)
    except TextError as error:
        form.add_error("collection", str(error))
    kept = [
        (key, value)
        for key in ("recording", "every", "find", "undated")
        for value in posted.getlist(key)
    ]
    context = {
        "collection": found,
        "form": form,
        "kept": kept,
        "things": things,
        "first": chosen[:5],
        "count": count,
        "days": KEPT_FOR.days,
    }
    return render(
        request, f"archive/{'remove' if action == 'remove' else 'edit'}_recordings.html", context
    )


@admin_only
@require_POST
def captions(request: HttpRequest, pk: int) -> HttpResponse:
    found = recording_for(request, pk)
    try:
        set_captions(found, request.FILES.get("file"))
        messages.success(request, "Saved. The transcript is being made again; corrections stay.")
    except InputError as error:
        messages.error(request, f"Nothing was saved: {error}.")
    return redirect(found)


def uploadable_collection(pk: int) -> Collection:
    """Return a collection that takes uploads. Raises Http404.

    The demo takes none, so that removing it can never take a real recording along.
    """
    return get_object_or_404(Collection, pk=pk, is_invented=False)


def _filtered(collection: Collection, parameters: Any) -> QuerySet[Recording]:
    asked, recordings = cleaned(FilterForm(parameters)), collection.recordings.all()
    if typed := asked["find"]:
        places = [
            Q((f"{name}__icontains", typed))
            for name in ("title", "filename", "channel", "programme")
        ]
        recordings = recordings.filter(Q(*places, _connector=Q.OR))
    return recordings.filter(date=None) if asked["undated"] else recordings
