from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from bnsite.accounts.roles import evaluator_only
from bnsite.archive.access import collection_for, recording_for
from bnsite.archive.models import Collection, Recording
from bnsite.core.forms import cleaned
from bnsite.core.soft_deletion import KEPT_FOR
from bnsite.evaluation.breakdown import (
    boundary_rows,
    every_recording,
    timelines,
    tolerance_at,
    word_rows,
)
from bnsite.evaluation.columns import chosen_systems, columns_of
from bnsite.evaluation.exports import report_download
from bnsite.evaluation.forms import ComparisonForm
from bnsite.evaluation.models import Comparison
from bnsite.web.paging import steps_from
from bnsite.workflows.bin import discard
from segmentation.metrics import BoundaryCounts

PAGE, COLUMNS = 50, 1500


class DrillDownForm(forms.Form):
    # Places among the report's systems.
    a = forms.IntegerField(required=False, min_value=0)
    b = forms.IntegerField(required=False, min_value=0)
    condition = forms.CharField(required=False)
    segmenter = forms.CharField(required=False)
    tolerance = forms.FloatField(required=False)


@evaluator_only
@require_safe
def reports(request: HttpRequest) -> HttpResponse:
    collections = Collection.objects.visible_to(request.user)
    listed = Comparison.objects.visible_to(request.user).select_related("collection").in_brief()
    page = Paginator(listed, PAGE).get_page(request.GET.get("page"))
    context = {
        "collections": collections,
        "comparisons": page,
        **steps_from(page),
    }
    return render(request, "evaluation/reports.html", context)


@evaluator_only
def compare(request: HttpRequest, pk: int) -> HttpResponse:
    collection = collection_for(request, pk)
    posted = (request.POST, request.FILES) if request.method == "POST" else ()
    form = ComparisonForm(*posted, collection=collection, user=request.user)
    if form.is_valid():
        return redirect(form.save())
    return render(request, "evaluation/compare.html", {"collection": collection, "form": form})


@evaluator_only
@require_safe
def report(request: HttpRequest, pk: int) -> HttpResponse:
    found = comparison_for(request, pk)
    binned = found.coverage.filter(recording__removed__isnull=False).count()
    context = {"comparison": found, "report": found.report, "binned": binned}
    return render(request, "evaluation/report.html", context)


@evaluator_only
@require_safe
def export(request: HttpRequest, pk: int, suffix: str) -> HttpResponse:
    return report_download(comparison_for(request, pk), suffix)


@evaluator_only
@require_safe
def recordings(request: HttpRequest, pk: int) -> HttpResponse:
    """List the recordings behind one bar of a report, the worst first."""
    (found, figures), asked = _finished(request, pk), cleaned(DrillDownForm(request.GET))
    context: dict[str, Any] = {"comparison": found, "asked": asked}
    if key := asked["segmenter"]:
        context |= _behind_a_segmenter(figures, key, asked["tolerance"])
    else:
        system = figures["systems"][chosen_systems(figures, asked)[0]]
        context |= {"name": system["name"], "words": word_rows(figures, system, asked["condition"])}
    return render(request, "evaluation/recordings.html", context)


@evaluator_only
@require_safe
def alignment(request: HttpRequest, pk: int, recording: int) -> HttpResponse:
    found, figures = _finished(request, pk)
    if not Recording.objects.filter(pk=recording).exists():
        return _gone(request, found, figures, recording)
    shown = recording_for(request, recording)
    context: dict[str, Any] = {"comparison": found, "recording": shown, "report": figures}
    chosen, columns = columns_of(found, shown, cleaned(DrillDownForm(request.GET)))
    if chosen:
        page = Paginator(columns, COLUMNS).get_page(request.GET.get("page"))
        context |= {
            "chosen": chosen,
            "columns": page,
            "is_timed": any(column.time is not None for column in columns),
            **steps_from(page),
        }
    context["timeline"] = next((one for one in timelines(figures) if one["id"] == shown.pk), None)
    if not chosen and not context["timeline"]:
        raise Http404
    return render(request, "evaluation/alignment.html", context)


@evaluator_only
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    found = comparison_for(request, pk)
    if request.method != "POST":
        context = {
            "thing": found,
            "effect": f"An admin can bring it back for {KEPT_FOR.days} days.",
            "back": found.get_absolute_url(),
        }
        return render(request, "confirm_removal.html", context)
    discard(found)
    return redirect("reports")


def comparison_for(request: HttpRequest, pk: int) -> Comparison:
    return get_object_or_404(Comparison.objects.visible_to(request.user), pk=pk)


def _behind_a_segmenter(figures: dict[str, Any], key: str, size: float | None) -> dict[str, Any]:
    found = figures["segmentation"] or {"rows": []}
    row = next((one for one in found["rows"] if f"{one['method']}|{one['text']}" == key), None)
    if not row:
        raise Http404
    size = tolerance_at(figures, size)
    rows = boundary_rows(figures, key, size)
    return {
        "name": row["method"]
        if row.get("is_outside")
        else f"{row['method']}, on {row['text']} text",
        "tolerance": f"{size:g}",
        "unit": found["unit"],
        "boundaries": rows,
        "total": sum((own.counts for own in rows), BoundaryCounts()),
    }


def _gone(
    request: HttpRequest, comparison: Comparison, figures: dict[str, Any], recording: int
) -> HttpResponse:
    """Lead back to the report from one of its recordings that is in the bin or deleted."""
    if not (entries := [e for e in every_recording(figures) if e["id"] == recording]):
        raise Http404
    state = "has been deleted" if entries[0].get("is_deleted") else "is in the bin"
    messages.info(request, f"That recording {state}, so its words and sound cannot be shown.")
    return redirect(comparison)


def _finished(request: HttpRequest, pk: int) -> tuple[Comparison, dict[str, Any]]:
    if not (found := comparison_for(request, pk)).report:
        raise Http404
    return found, found.report
