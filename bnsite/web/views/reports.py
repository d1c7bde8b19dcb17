from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from bnsite.accounts.roles import evaluator_only
from bnsite.archive.access import collection_for, recording_for
from bnsite.archive.models import Collection
from bnsite.core.forms import cleaned
from bnsite.core.soft_deletion import KEPT_FOR
from bnsite.evaluation.breakdown import boundary_rows, timelines, word_rows
from bnsite.evaluation.columns import chosen_systems, columns_of
from bnsite.evaluation.exports import report_download
from bnsite.evaluation.forms import ComparisonForm
from bnsite.evaluation.models import Comparison
from bnsite.web.paging import steps_from
from bnsite.workflows.bin import discard

PAGE, COLUMNS = 50, 1500


class DrillDownForm(forms.Form):
    # Places among the report's systems.
    a = forms.IntegerField(required=False, min_value=0)
    b = forms.IntegerField(required=False, min_value=0)
    condition = forms.CharField(required=False)
    segmenter = forms.CharField(required=False)


@evaluator_only
@require_safe
def reports(request: HttpRequest) -> HttpResponse:
    collections = Collection.objects.visible_to(request.user)
    listed = (
        Comparison.objects.visible_to(request.user)
        .select_related("collection")
        .defer("report", "plan")
    )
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
    return render(request, "evaluation/report.html", {"comparison": found, "report": found.report})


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
        method, _, text = key.partition("|")
        context |= {"name": f"{method}, on {text} text", "boundaries": boundary_rows(figures, key)}
    else:
        system = figures["systems"][chosen_systems(figures, asked)[0]]
        context |= {"name": system["name"], "words": word_rows(figures, system, asked["condition"])}
    return render(request, "evaluation/recordings.html", context)


@evaluator_only
@require_safe
def alignment(request: HttpRequest, pk: int, recording: int) -> HttpResponse:
    (found, figures), shown = _finished(request, pk), recording_for(request, recording)
    context: dict[str, Any] = {"comparison": found, "recording": shown, "report": figures}
    chosen, columns = columns_of(found, shown, cleaned(DrillDownForm(request.GET)))
    if chosen:
        page = Paginator(columns, COLUMNS).get_page(request.GET.get("page"))
        context |= {
            "chosen": chosen,
            "columns": page,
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


def _finished(request: HttpRequest, pk: int) -> tuple[Comparison, dict[str, Any]]:
    if not (found := comparison_for(request, pk)).report:
        raise Http404
    return found, found.report
