from dataclasses import asdict
from datetime import timedelta
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from bnsite.archive.access import site_of
from bnsite.core.downloads import csv_download
from bnsite.core.forms import error_text
from bnsite.search.answers import results_download, trend_of
from bnsite.search.documents import EPOCH
from bnsite.search.facets import facets
from bnsite.search.forms import SearchForm, TrendForm
from bnsite.search.results import MOST_SIMILAR, Results
from bnsite.search.scope import Scope, Search
from bnsite.search.suggestions import did_you_mean, related_terms
from bnsite.search.tables import trend_rows
from bnsite.search.trends import MOST_QUERIES


@require_safe
def search_page(request: HttpRequest) -> HttpResponse:
    form = SearchForm(request.GET)
    if not form.is_valid():
        return render(
            request, "search/search.html", {"form": form, "fault": error_text(form)}, status=400
        )
    results, asked = Results(form.search, Scope(request.user)), form.cleaned_data
    page = asked["page"] or 1
    hits, similar, has_more = results.listing(page, asked["similar"])
    context = {
        "form": form,
        "results": results,
        "is_blank": form.search == Search(),
        "hits": hits,
        "similar": similar,
        "facets": facets(results) if results.total else {},
        "suggestion": did_you_mean(results),
        "terms": related_terms(results, hits + similar) if asked["q"] else [],
        "previous": page - 1,
        "next": has_more and page + 1,
    }
    if asked["seen"] is not None:
        context["seen"] = EPOCH + timedelta(microseconds=asked["seen"])
    return render(request, "search/search.html", context)


@require_safe
def results_csv(request: HttpRequest) -> HttpResponse:
    form = SearchForm(request.GET)
    return results_download(form, Scope(request.user), site_of(request))


@require_safe
def trends(request: HttpRequest) -> HttpResponse:
    form = TrendForm(request.GET)
    typed = list(filter(None, request.GET.getlist("query")))[:MOST_QUERIES]
    context: dict[str, Any] = {"form": form, "boxes": [*typed, ""][:MOST_QUERIES]}
    if not form.is_valid():
        return render(
            request, "search/trends.html", context | {"fault": error_text(form)}, status=400
        )
    context["scope"] = scope = Scope(request.user)
    if form.cleaned_data["query"]:
        found = trend_of(form, scope)
        context |= {"trend": found, "figures": asdict(found), "most_similar": MOST_SIMILAR}
    return render(request, "search/trends.html", context)


@require_safe
def trends_csv(request: HttpRequest) -> HttpResponse:
    return csv_download(trend_rows(trend_of(TrendForm(request.GET), Scope(request.user))), "trend")
