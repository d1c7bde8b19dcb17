from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Count
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST, require_safe

from bnsite.accounts.roles import admin_only
from bnsite.archive.access import collection_for
from bnsite.archive.models import Collection, Recording, Story
from bnsite.pipeline.intake import take_in
from bnsite.pipeline.models import Job
from bnsite.pipeline.queue import enqueue, enqueue_rescoring
from transcription.errors import InputError

PAGE = 50


@require_safe
def collection(request: HttpRequest, pk: int) -> HttpResponse:
    found = collection_for(request, pk)
    page = Paginator(found.recordings.order_by("-pk"), PAGE).get_page(request.GET.get("page"))
    shown = [recording.pk for recording in page]
    jobs = {job.recording_id: job for job in Job.objects.filter(recording__in=shown).order_by("pk")}
    stories = Story.objects.filter(recording__in=shown).order_by().values_list("recording")
    counts = dict(stories.annotate(Count("pk")))
    context = {
        "collection": found,
        "previous": page.number - 1,
        "next": page.has_next() and page.number + 1,
        "rows": [(one, jobs.get(one.pk), counts.get(one.pk, 0)) for one in page],
        "largest_upload": settings.LARGEST_UPLOAD,
    }
    return render(request, "pipeline/collection.html", context)


@admin_only
@require_POST
def upload(request: HttpRequest, pk: int) -> HttpResponse:
    # The demo takes no uploads, so that removing it can never take a real recording along.
    found = get_object_or_404(Collection, pk=pk, is_invented=False)
    files: list[Any] = request.FILES.getlist("uploads")
    errors = [] if files else ["Choose a file to upload."]
    for file in files:
        try:
            take_in(found, file, Path(file.temporary_file_path()))
        except InputError as error:
            errors.append(f"{file.name}: {error}.")
    if request.headers.get("Accept") == "application/json":
        return JsonResponse({"errors": errors}, status=400 if errors else 201)
    for message in errors:
        messages.error(request, message)
    return redirect(found)


@admin_only
@require_POST
def rescore(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Collection, pk=pk)
    count = enqueue_rescoring(found)
    messages.success(request, f"Rescoring {count} recording{pluralize(count)}. Corrections stay.")
    return redirect(found)


@admin_only
@require_POST
def retry(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk, state=Job.State.FAILED)
    enqueue(Job.Kind(job.kind), job.collection, job.recording, job.language, job.comparison)
    return redirect(job.comparison or job.collection or "texts")


@admin_only
def remove_recording(request: HttpRequest, pk: int) -> HttpResponse:
    recording = get_object_or_404(Recording, pk=pk)
    if request.method != "POST":
        effect = "Its file, transcripts, stories and corrections are deleted."
        context = {
            "thing": recording,
            "effect": effect,
            "back": recording.collection.get_absolute_url(),
        }
        return render(request, "confirm_removal.html", context)
    with transaction.atomic():
        if recording.corrections.exists():
            enqueue(Job.Kind.TRAIN, recording.collection, language=recording.language)
        recording.delete()
    messages.success(request, f"{recording.title} is removed.")
    return redirect(recording.collection)
