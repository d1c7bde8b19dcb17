"""Correct words, edit stories, name voices, and undo any of those."""

from collections.abc import Callable, Sequence
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from bnsite.archive.access import recording_for
from bnsite.archive.edits.errors import ConflictError, EditError, StoryGoneError
from bnsite.archive.forms import PageCorrectionForm, PageStoryEditForm, SpeakerForm, UndoForm
from bnsite.archive.models import Edit, Recording, Speaker, Undo
from bnsite.core.forms import error_text
from bnsite.workflows import edit

Operation = Callable[..., Sequence[Edit]]


@require_POST
def add_correction(request: HttpRequest, pk: int) -> HttpResponse:
    found = recording_for(request, pk)
    answer, status = _attempt(request, found, PageCorrectionForm(request.POST), edit.correct)
    return JsonResponse(answer, status=status)


@require_POST
def edit_story(request: HttpRequest, pk: int) -> HttpResponse:
    return _respond(request, pk, PageStoryEditForm(request.POST), edit.edit_story)


@require_POST
def name_voice(request: HttpRequest, pk: int) -> HttpResponse:
    try:
        return _respond(request, pk, SpeakerForm(request.POST), edit.name_speaker)
    except Speaker.DoesNotExist as error:
        raise Http404 from error


@require_POST
def undo_edit(request: HttpRequest, pk: int) -> HttpResponse:
    return _respond(request, pk, UndoForm(request.POST), edit.undo)


def _respond(request: HttpRequest, pk: int, form: forms.Form, operation: Operation) -> HttpResponse:
    """Answer the page's script with JSON, and a plain form with the recording's page."""
    found = recording_for(request, pk)
    answer, status = _attempt(request, found, form, operation)
    if request.headers.get("Accept") == "application/json":
        return JsonResponse(answer, status=status)
    if "error" in answer:
        typed = f" You had typed “{title}”." if (title := request.POST.get("title")) else ""
        messages.error(request, f"Nothing was saved. {answer['error']}{typed}")
    time = answer.get("time")
    return redirect(found.get_absolute_url() + ("" if time is None else f"?t={time:.3f}"))


def _attempt(
    request: HttpRequest, recording: Recording, form: forms.Form, operation: Operation
) -> tuple[dict[str, Any], int]:
    """Return what was saved and where, or else why nothing was, with an HTTP status."""
    if not form.is_valid():
        return {"error": error_text(form)}, 400
    try:
        saved = operation(recording, request.user, **form.cleaned_data)
    except ConflictError as conflict:
        return {"error": str(conflict), **conflict.details}, 409
    except EditError as error:
        return {"error": str(error), "is_gone": isinstance(error, StoryGoneError)}, 400
    if not saved:
        return {"message": "That is already so."}, 200
    if isinstance(saved[-1], Undo):
        why = " Nothing changed, since another edit or the machine says the same."
        return {"message": f"{saved[-1]}.{why if saved[-1].is_overridden else ''}"}, 200
    return {"message": "Saved.", "time": getattr(saved[-1], "start", None)}, 200
