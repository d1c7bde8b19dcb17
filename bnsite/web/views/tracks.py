from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from bnsite.accounts.roles import admin_only
from bnsite.archive.access import recording_for
from bnsite.archive.forms import TrackForm
from bnsite.core.forms import cleaned
from bnsite.workflows.tracks import choose_track
from transcription.errors import InputError


@admin_only
@require_POST
def choose(request: HttpRequest, pk: int) -> HttpResponse:
    found = recording_for(request, pk)
    try:
        choose_track(found, cleaned(TrackForm(request.POST))["track"])
        messages.success(request, "Saved.")
    except InputError as error:
        messages.error(request, f"Nothing was saved: {error}.")
    return redirect(found)
