from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from bnsite.archive.models import Collection, Recording, Story
from bnsite.search.queries import LONGEST_QUERY
from bnsite.search.results import PAGE, search

LAST_PAGE = 500
NEWEST_RECORDINGS = 6


class SearchForm(forms.Form):
    q = forms.CharField(required=False, max_length=LONGEST_QUERY)
    collection = forms.ModelChoiceField(
        Collection.objects.all(), required=False, empty_label="All collections"
    )
    page = forms.IntegerField(required=False, min_value=1, max_value=LAST_PAGE)


@require_safe
def search_page(request: HttpRequest) -> HttpResponse:
    form = SearchForm(request.GET)
    context: dict[str, object] = {"form": form}
    if not form.is_valid():
        return render(request, "search/search.html", context, status=400)
    typed, collection = form.cleaned_data["q"], form.cleaned_data["collection"]
    page = form.cleaned_data["page"] or 1
    if typed:
        results = search(typed, collection and collection.pk, page)
        has_more = page < LAST_PAGE and page * PAGE < results.total
        context |= {"results": results, "previous": page - 1, "next": has_more and page + 1}
    else:
        recordings = collection.recordings if collection else Recording.objects
        newest = recordings.exclude(transcript=None).order_by("-pk")[:NEWEST_RECORDINGS]
        stories = Story.objects.filter(recording__in=newest).order_by("-recording", "start")
        context["latest"] = stories.select_related("recording__collection")[:PAGE]
    return render(request, "search/search.html", context)
