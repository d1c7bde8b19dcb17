"""Air dates, channels and programmes, from a spreadsheet or the files' names, with a preview."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize

from bnsite.accounts.roles import admin_only
from bnsite.archive.access import collection_for
from bnsite.archive.models import Collection
from bnsite.ingest.catalogue import apply_names, apply_sheet, name_changes, sheet_changes
from bnsite.ingest.forms import NamesForm, ReadingForm, SheetForm
from bnsite.ingest.models import Sheet
from bnsite.ingest.sheet_changes import Change

MOST_SHOWN = 200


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
    collection, form = found.collection, ReadingForm(request.GET)
    if request.method == "POST" and "discard" in request.POST:
        found.delete()
        return redirect("metadata", collection.pk)
    changes = sheet_changes(found, form.cleaned_data) if form.is_valid() else []
    if (
        request.method == "POST"
        and form.is_valid()
        and not any(change.is_ambiguous for change in changes)
    ):
        return _applied(request, collection, apply_sheet(found, changes))
    return _preview(request, collection, found.name, form, changes, is_sheet=True)


@admin_only
def names(request: HttpRequest, pk: int) -> HttpResponse:
    collection, form = collection_for(request, pk), NamesForm(request.GET)
    changes = name_changes(collection, form.cleaned_data) if form.is_valid() else []
    if request.method == "POST" and form.is_valid():
        return _applied(request, collection, apply_names(collection, form.cleaned_data, changes))
    return _preview(request, collection, "From the files' names", form, changes, is_sheet=False)


def _applied(request: HttpRequest, collection: Collection, count: int) -> HttpResponse:
    messages.success(
        request,
        f"Applied to {count:,} recording{pluralize(count)}, and kept for files that come later.",
    )
    return redirect(collection)


def _preview(
    request: HttpRequest,
    collection: Collection,
    title: str,
    form: ReadingForm,
    changes: list[Change],
    is_sheet: bool,
) -> HttpResponse:
    faulty = sum(bool(change.fault) for change in changes)
    context = {
        "collection": collection,
        "title": title,
        "form": form,
        "is_sheet": is_sheet,
        "changes": sorted(changes, key=lambda change: not change.fault)[:MOST_SHOWN],
        "hidden": max(len(changes) - MOST_SHOWN, 0),
        "faulty": faulty,
        "matched": sum(bool(change.recording) and not change.fault for change in changes),
        "later": sum(not (change.recording or change.fault) for change in changes),
        "ambiguous": next((change.fault for change in changes if change.is_ambiguous), None),
    }
    return render(request, "ingest/preview.html", context)
