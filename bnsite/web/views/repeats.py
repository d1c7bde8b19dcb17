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
from bnsite.archive.models import Repeat
from bnsite.core.forms import cleaned
from bnsite.repeats.labelling import aired, first_airings
from bnsite.repeats.wording import said_in
from bnsite.web.paging import steps_from
from bnsite.workflows.repeats import label_repeat, mark_example, unlabel_repeat

PAGE = 30


@admin_only
@require_safe
def repeats(request: HttpRequest, pk: int) -> HttpResponse:
    collection = collection_for(request, pk)
    own = aired().filter(collection=collection).order_by("is_confirmed", "-airings", "pk")
    page = Paginator(own, PAGE).get_page(request.GET.get("page"))
    spots = first_airings(list(page))
    rows = [(one, spot, said_in(spot)) for one in page if (spot := spots.get(one.pk))]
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
    if "undo" in request.POST:
        unlabel_repeat(repeat)
        messages.success(request, "Undone. It is no longer confirmed, and hides nothing.")
    else:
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
