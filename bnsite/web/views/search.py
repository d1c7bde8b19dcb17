from dataclasses import asdict
from typing import Any

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from bnsite.archive.access import site_of
from bnsite.core.downloads import csv_download
from bnsite.core.forms import cleaned
from bnsite.desk.bookmarks import lists_with
from bnsite.desk.searches import found_since
from bnsite.search.answers import results_download, trend_of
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
    try:
        return render(request, "search/search.html", _results_context(request, form))
    except BadRequest as error:
        return render(request, "search/search.html", {"form": form, "fault": error}, status=400)


def _results_context(request: HttpRequest, form: SearchForm) -> dict[str, Any]:
    asked = cleaned(form)
    results, page = Results(form.search, Scope(request.user)), asked["page"] or 1
    new = found_since(request.user, asked["saved"], asked["seen"], results)
    listing = results.listing(page, asked["similar"], first=new)
    hits = listing.counted + listing.sound_alike + listing.similar
    return {
        "form": form,
        "results": results,
        "is_blank": form.search == Search(),
        "hits": listing.counted,
        "sound_alike": listing.sound_alike,
        "similar": listing.similar,
        "is_answered": results.is_question and hits and not results.total,
        "new": new,
        "bookmarked": lists_with(request.user, [hit.story for hit in hits]),
        "facets": facets(results) if results.total else {},
        "suggestion": did_you_mean(results),
        "terms": related_terms(results, hits) if asked["q"] else [],
        "previous": page - 1,
        "next": listing.has_more and page + 1,
    }


@require_safe
def results_csv(request: HttpRequest) -> HttpResponse:
    form = SearchForm(request.GET)
    return results_download(form, Scope(request.user), site_of(request))


@require_safe
def trends(request: HttpRequest) -> HttpResponse:
    form = TrendForm(request.GET)
    typed = list(filter(None, request.GET.getlist("query")))[:MOST_QUERIES]
    context: dict[str, Any] = {"form": form, "boxes": [*typed, ""][:MOST_QUERIES]}
    try:
        context["scope"] = scope = Scope(request.user)
        if cleaned(form)["query"]:
            found = trend_of(form, scope)
            context |= {"trend": found, "figures": asdict(found), "most_similar": MOST_SIMILAR}
    except BadRequest as error:
        return render(request, "search/trends.html", context | {"fault": error}, status=400)
    return render(request, "search/trends.html", context)


@require_safe
def trends_csv(request: HttpRequest) -> HttpResponse:
    return csv_download(trend_rows(trend_of(TrendForm(request.GET), Scope(request.user))), "trend")
