"""Look over a collection's repeated sounds, and say what they are."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from bnsite.accounts.roles import admin_only
from bnsite.archive.access import collection_for, recording_for
from bnsite.archive.edits.errors import EditError
from bnsite.archive.forms import ExampleForm, RepeatForm
from bnsite.archive.models import Repeat, Spot, Story
from bnsite.core.forms import cleaned
from bnsite.repeats.labelling import aired
from bnsite.web.paging import steps_from
from bnsite.workflows.repeats import label_repeat, mark_example

PAGE = 30


@admin_only
@require_safe
def repeats(request: HttpRequest, pk: int) -> HttpResponse:
    collection = collection_for(request, pk)
    own = aired().filter(collection=collection).order_by("is_confirmed", "-airings", "pk")
    page = Paginator(own, PAGE).get_page(request.GET.get("page"))
    spots = Spot.objects.select_related("recording").in_bulk([one.example for one in page])
    stories = Story.objects.filter(
        recording__in=[spot.recording_id for spot in spots.values()]
    ).only("recording", "title", "start", "end")

    def story_of(spot: Spot) -> Story | None:
        own = (story for story in stories if story.recording_id == spot.recording_id)
        return next((story for story in own if story.end > (spot.start + spot.end) / 2), None)

    rows = [(one, spots[one.example], story_of(spots[one.example])) for one in page]
    context = {
        "collection": collection,
        "rows": rows,
        "kinds": Repeat.Kind.choices,
        **steps_from(page),
    }
    return render(request, "archive/repeats.html", context)


@admin_only
@require_POST
def label(request: HttpRequest, pk: int) -> HttpResponse:
    repeat = get_object_or_404(Repeat, pk=pk, collection__removed=None)
    label_repeat(repeat, cleaned(RepeatForm(request.POST))["kind"])
    messages.success(request, "Saved. The whole collection is searched for it.")
    return redirect("repeats", repeat.collection_id)


@admin_only
@require_POST
def mark(request: HttpRequest, pk: int) -> HttpResponse:
    recording = recording_for(request, pk)
    try:
        mark_example(recording, **cleaned(ExampleForm(request.POST)))
    except EditError as error:
        messages.error(request, f"Nothing was saved. {error}")
        return redirect(recording)
    return redirect("repeats", recording.collection_id)
