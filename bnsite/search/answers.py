"""What a search form asks for, in the same way for pages and the API."""

from django.http import HttpResponse

from bnsite.core.downloads import csv_download
from bnsite.core.forms import cleaned
from bnsite.search.forms import SearchForm, TrendForm
from bnsite.search.results import Results
from bnsite.search.scope import Scope
from bnsite.search.tables import result_rows
from bnsite.search.trends import Trend, trend


def results_download(form: SearchForm, scope: Scope, site: str) -> HttpResponse:
    asked = cleaned(form)
    rows = result_rows(Results(form.search, scope), site, asked["similar"])
    return csv_download(rows, asked["q"] or "stories")


def trend_of(form: TrendForm, scope: Scope) -> Trend:
    asked = cleaned(form)
    return trend(asked["query"], form.search, scope, asked["period"], asked["by_channel"])
