from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from bnsite.api.forms import strings
from bnsite.archive.models import Recording, Story
from bnsite.articles.links import articles_about
from bnsite.articles.models import Article
from bnsite.search.related import related_stories
from bnsite.search.scope import Scope


class StorySerializer(serializers.ModelSerializer[Story]):
    keywords = strings()
    names = serializers.DictField(child=strings())

    class Meta:
        model = Story
        fields = [
            "id",
            "recording",
            "title",
            "start",
            "end",
            "confidence",
            "keywords",
            "names",
            "kind",
            "is_confirmed",
            "topic",
        ]


class ArticleSerializer(serializers.ModelSerializer[Article]):
    class Meta:
        model = Article
        fields = ["id", "title", "date", "text"]


class Stories(viewsets.ReadOnlyModelViewSet[Story]):
    """A story's id changes with its edges. To keep hold of one, keep its recording and a time."""

    queryset, serializer_class = Story.objects.none(), StorySerializer
    filterset_fields = ["recording", "recording__collection"]

    def get_queryset(self) -> QuerySet[Story]:
        visible = Recording.objects.visible_to(self.request.user)
        return Story.objects.filter(recording__in=visible).order_by("recording_id", "start")

    @extend_schema(responses=StorySerializer(many=True), filters=False)
    @action(["GET"], True, pagination_class=None)
    def related(self, request: Request, pk: int) -> Response:
        found = related_stories(self.get_object(), Scope(request.user))
        return Response(self.get_serializer(found, many=True).data)

    @extend_schema(responses=ArticleSerializer(many=True), filters=False)
    @action(["GET"], True, pagination_class=None)
    def articles(self, request: Request, pk: int) -> Response:
        """About the same event."""
        return Response(
            ArticleSerializer(articles_about(self.get_object(), request.user), many=True).data
        )
