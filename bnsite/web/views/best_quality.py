from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from bnsite.archive.access import recording_for
from bnsite.core.forms import cleaned
from bnsite.workflows.best_quality import RefusedError, State, ask_for_best


class StoryTimeForm(forms.Form):
    t = forms.FloatField(min_value=0, label="Time")


@require_POST
def ask(request: HttpRequest, pk: int) -> HttpResponse:
    """Have the story at a time transcribed again. A script gets JSON, and a form the story."""
    found, time = recording_for(request, pk), cleaned(StoryTimeForm(request.POST))["t"]
    try:
        standing = ask_for_best(found.pk, request.user, time)
        queued = "The story will be transcribed again. You need not wait here."
        answer = {"message": standing.detail if standing.state == State.DONE else queued}
    except RefusedError as error:
        answer = {"error": str(error)}
    if request.headers.get("Accept") == "application/json":
        return JsonResponse(answer, status=409 if "error" in answer else 200)
    if "error" in answer:
        messages.error(request, answer["error"])
    return redirect(f"{reverse('story', args=[found.pk])}?t={time:.3f}")
