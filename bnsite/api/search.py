from dataclasses import asdict

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from bnsite.api.forms import BINARY, make_serializer, serializer_for, strings, valid
from bnsite.api.recordings import RecordingSerializer
from bnsite.api.stories import StorySerializer
from bnsite.archive.access import site_of
from bnsite.search.answers import results_download, trend_of
from bnsite.search.facets import facets
from bnsite.search.forms import SearchForm, TrendForm
from bnsite.search.results import Results
from bnsite.search.scope import Scope
from bnsite.search.suggestions import did_you_mean, related_terms


class HitSerializer(serializers.Serializer[object]):
    story = StorySerializer()
    recording = RecordingSerializer(source="story.recording")
    match = serializers.CharField(help_text="exact, sound-alike or similar.")
    reasons = strings(help_text="Why the story is here. Empty for an exact match.")
    snippets = make_serializer(
        "Snippet",
        start=serializers.FloatField(),
        text=serializers.CharField(),
        marked=strings(),
        language=serializers.CharField(),
    )(many=True)


Answer = make_serializer(
    "Answer",
    count=serializers.IntegerField(help_text="Of exact matches, and of sound-alike ones if asked."),
    sound_alike_count=serializers.IntegerField(
        help_text="Of the stories that match only by sound."
    ),
    results=HitSerializer(many=True),
    similar=HitSerializer(many=True),
    facets=serializers.DictField(),
    did_you_mean=serializers.CharField(allow_null=True),
    related_terms=strings(),
)


class Search(viewsets.ViewSet):
    @extend_schema(parameters=[serializer_for(SearchForm)], responses=Answer, operation_id="search")
    def list(self, request: Request) -> Response:
        """Twenty matches a page. The others come with the last, or with `similar`."""
        form = valid(SearchForm(request.query_params))
        results = Results(form.search, Scope(request.user))
        listing = results.listing(form.cleaned_data["page"] or 1, form.cleaned_data["similar"])
        hits, similar = listing.counted, listing.sound_alike + listing.similar
        answer = {
            "count": results.total,
            "sound_alike_count": results.sound_alike_total,
            "results": hits,
            "similar": similar,
            "facets": {title: list(map(asdict, own)) for title, own in facets(results).items()},
            "did_you_mean": did_you_mean(results),
            "related_terms": related_terms(results, hits + similar),
        }
        return Response(Answer(answer).data)

    @extend_schema(parameters=[serializer_for(SearchForm)], responses=BINARY)
    @action(["GET"], False)
    def csv(self, request: Request) -> HttpResponseBase:
        return results_download(
            SearchForm(request.query_params), Scope(request.user), site_of(request)
        )

    @extend_schema(parameters=[serializer_for(TrendForm)], responses=OpenApiTypes.OBJECT)
    @action(["GET"], False)
    def trends(self, request: Request) -> Response:
        """A null is a period with no recordings."""
        return Response(asdict(trend_of(TrendForm(request.query_params), Scope(request.user))))
