"""Correct words, edit stories and name voices."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from bnsite.archive.access import recording_for
from bnsite.archive.editing import EditError
from bnsite.archive.forms import CorrectionForm, SpeakerForm, StoryEditForm, TimeForm
from bnsite.archive.merging import ConflictError
from bnsite.archive.models import Recording
from bnsite.archive.revisions import locked
from bnsite.archive.templatetags.archive import timed_spans
from bnsite.core.forms import cleaned, error_text
from bnsite.workflows.edit import apply, correct, name_speaker
from transcription.words import within


@require_POST
def add_correction(request: HttpRequest, pk: int) -> HttpResponse:
    """Answers the page's script: the stretch as it now reads, or why nothing was saved."""
    found, form = recording_for(request, pk), CorrectionForm(request.POST)
    if not form.is_valid():
        return JsonResponse({"error": error_text(form)}, status=400)
    try:
        found = correct(found, request.user, **form.cleaned_data)
    except ConflictError as conflict:
        return JsonResponse({"now": str(conflict)}, status=409)
    stretch = within(found.words, form.cleaned_data["start"], form.cleaned_data["end"])
    return JsonResponse({"html": timed_spans(found.words[stretch], found)})


@require_POST
@transaction.atomic
def edit_story(request: HttpRequest, pk: int) -> HttpResponse:
    found, form = locked(recording_for(request, pk).pk), StoryEditForm(request.POST)
    if not form.is_valid():
        return _not_saved(request, found, error_text(form))
    # A story whose edges move gets a new row, so a stale page names one that is gone.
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
    return redirect(f"{found.get_absolute_url()}?t={edit.boundaries[-1][0]:.3f}")


@require_POST
def name_voice(request: HttpRequest, pk: int) -> HttpResponse:
    found, asked = recording_for(request, pk), cleaned(SpeakerForm(request.POST))
    name_speaker(get_object_or_404(found.speakers, number=asked["number"]), asked["name"])
    return redirect(f"{found.get_absolute_url()}?t={cleaned(TimeForm(request.POST))['t'] or 0:.3f}")


def _not_saved(request: HttpRequest, recording: Recording, cause: str) -> HttpResponse:
    messages.error(request, f"Nothing was saved. {cause}")
    return redirect(recording)
