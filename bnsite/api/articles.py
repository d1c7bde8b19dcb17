from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from bnsite.api.stories import ArticleSerializer, StorySerializer
from bnsite.articles.links import articles_for, stories_about
from bnsite.articles.models import Article


class Articles(viewsets.ReadOnlyModelViewSet[Article]):
    """The articles in the domain text of the collections that you may see."""

    queryset, serializer_class = Article.objects.none(), ArticleSerializer
    filterset_fields = {"source__collection": ["exact"], "title": ["icontains"]}

    def get_queryset(self) -> QuerySet[Article]:
        return articles_for(self.request.user)

    @extend_schema(responses=StorySerializer(many=True), filters=False)
    @action(["GET"], True, pagination_class=None)
    def stories(self, request: Request, pk: int) -> Response:
        """About the same event."""
        return Response(
            StorySerializer(stories_about(self.get_object(), request.user), many=True).data
        )
