"""Listen to a collection's doubtful names, and say how they are spelt."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from bnsite.accounts.roles import admin_only
from bnsite.archive.access import collection_for
from bnsite.names.decisions import outcome_of
from bnsite.names.forms import DecisionForm
from bnsite.names.review import describe, offers
from bnsite.web.paging import steps_from
from bnsite.workflows import names as workflow
from transcription.errors import TextError

PAGE = 20


@admin_only
@require_safe
def names(request: HttpRequest, pk: int) -> HttpResponse:
    collection = collection_for(request, pk)
    page = Paginator(offers(collection), PAGE).get_page(request.GET.get("page"))
    describe(page, collection)
    context = {"collection": collection, "page": page, **steps_from(page)}
    return render(request, "names/review.html", context)


@admin_only
@require_safe
def decided(request: HttpRequest, pk: int) -> HttpResponse:
    collection = collection_for(request, pk)
    standing = collection.name_decisions.filter(is_undone=False).select_related("author")
    page = Paginator(standing.order_by("-pk"), PAGE).get_page(request.GET.get("page"))
    rows = [(decision, outcome_of(decision)) for decision in page]
    context = {"collection": collection, "rows": rows, **steps_from(page)}
    return render(request, "names/decided.html", context)


@admin_only
@require_POST
def decide(request: HttpRequest, pk: int) -> HttpResponse:
    collection, form = collection_for(request, pk), DecisionForm(request.POST)
    try:
        if not form.is_valid():
            raise TextError(" ".join(str(fault) for own in form.errors.values() for fault in own))
        decision = workflow.decide(collection, request.user, **form.cleaned_data)
    except TextError as error:
        messages.error(request, f"Nothing was saved. {error}")
    else:
        count = (
            decision.spellings.exclude(text=decision.name).values("recording").distinct().count()
        )
        mending = f" It is being mended in {count} recording{'s' * (count > 1)}." if count else ""
        done = f"“{decision}” is in the glossary.{mending}" if decision.name else "Dismissed."
        messages.success(request, f"{done} You can undo this under Decided.")
    page = request.POST.get("page", "")
    return redirect(reverse("names", args=[pk]) + (f"?page={page}" if page.isdecimal() else ""))


@admin_only
@require_POST
def undo(request: HttpRequest, pk: int) -> HttpResponse:
    collection, key = collection_for(request, pk), request.POST.get("decision", "")
    is_id = key.isdecimal() and len(key) < 19
    workflow.undo(get_object_or_404(collection.name_decisions, pk=int(key) if is_id else 0))
    messages.success(request, "Undone. Any words that it mended are being put back.")
    return redirect("decided-names", pk)
