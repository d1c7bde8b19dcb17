"""Air dates, channels and programmes, from a spreadsheet or the files' names, with a preview."""

from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize

from bnsite.accounts.roles import admin_only
from bnsite.archive.access import collection_for
from bnsite.archive.models import Collection
from bnsite.ingest import catalogue
from bnsite.ingest.forms import NamesForm, ReadingForm, SheetForm
from bnsite.ingest.models import Sheet
from bnsite.ingest.plans import Plan

MOST_SHOWN = 200
STALE = "Nothing is applied yet, because the result has changed. Look it over, and apply it again."


@admin_only
def metadata(request: HttpRequest, pk: int) -> HttpResponse:
    collection = collection_for(request, pk)
    form = SheetForm(*((request.POST, request.FILES) if request.method == "POST" else ()))
    if form.is_valid():
        return redirect(form.save(collection))
    usual = {
        "pattern": collection.name_pattern,
        "dates": collection.date_order,
        "zone": collection.zone,
    }
    context = {
        "collection": collection,
        "form": form,
        "names_form": NamesForm(initial=usual),
        "sheets": collection.sheets.defer("rows"),
    }
    return render(request, "ingest/metadata.html", context)


@admin_only
def sheet(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Sheet, pk=pk, collection__removed=None)
    collection, form = found.collection, ReadingForm(_settings(request))
    if "discard" in request.POST:
        found.delete()
        return redirect("metadata", collection.pk)
    if request.method == "POST":
        return _apply(request, collection, form, partial(catalogue.apply_sheet, found))
    plan = catalogue.preview_sheet(found, form.cleaned_data) if form.is_valid() else None
    return _preview(request, plan or Plan(collection, []), found.name, form, is_sheet=True)


@admin_only
def names(request: HttpRequest, pk: int) -> HttpResponse:
    collection, form = collection_for(request, pk), NamesForm(_settings(request))
    if request.method == "POST":
        return _apply(request, collection, form, partial(catalogue.apply_names, collection))
    plan = catalogue.preview_names(collection, form.cleaned_data) if form.is_valid() else None
    return _preview(
        request, plan or Plan(collection, []), "From the files' names", form, is_sheet=False
    )


def _settings(request: HttpRequest) -> dict[str, Any]:
    """Return how to read: as the form now has it, or else as the page's address does."""
    return request.GET.dict() | request.POST.dict()


def _apply(
    request: HttpRequest,
    collection: Collection,
    form: ReadingForm,
    apply: Callable[[dict[str, Any], str], int],
) -> HttpResponse:
    """Apply what was previewed. In any other case, go to the preview of what is asked now."""
    try:
        if "again" not in request.POST and form.is_valid():
            count = apply(form.cleaned_data, request.POST.get("previewed", ""))
            things = f"{count:,} recording{pluralize(count)}"
            messages.success(request, f"Applied to {things}, and kept for files that come later.")
            return redirect(collection)
    except catalogue.StalePreviewError, catalogue.DoubtfulDateError:
        messages.error(request, STALE)
    asked = {name: form.data.get(name, "") for name in form.fields}
    return redirect(f"{request.path}?{urlencode(asked)}")


def _preview(
    request: HttpRequest, plan: Plan, title: str, form: ReadingForm, is_sheet: bool
) -> HttpResponse:
    changes = plan.changes
    context = {
        "collection": plan.collection,
        "title": title,
        "form": form,
        "is_sheet": is_sheet,
        "digest": plan.digest,
        "changes": sorted(changes, key=lambda change: not change.fault)[:MOST_SHOWN],
        "hidden": max(len(changes) - MOST_SHOWN, 0),
        "faulty": sum(bool(change.fault) for change in changes),
        "matched": sum(bool(change.recording) and not change.fault for change in changes),
        "later": sum(not (change.recording or change.fault) for change in changes),
        "ambiguous": plan.doubt,
    }
    return render(request, "ingest/preview.html", context)
