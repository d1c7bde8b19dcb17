from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from bnsite.api.forms import make_serializer, strings
from bnsite.archive.models import Recording, Story
from bnsite.articles.links import articles_about
from bnsite.articles.models import Article
from bnsite.search.related import related_stories
from bnsite.search.scope import Scope
from bnsite.workflows import best_quality

BestQuality = make_serializer(
    "BestQuality",
    state=serializers.CharField(help_text=", ".join(best_quality.State)),
    detail=serializers.CharField(),
    progress=serializers.FloatField(source="job.progress", allow_null=True),
)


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

    @extend_schema(responses=BestQuality)
    @action(["GET"], True, "best")
    def best(self, request: Request, pk: int) -> Response:
        """Whether it is at the best quality, on its way there, or could be."""
        story = self.get_object()
        if not (shown := story.recording.story_at(story.start)):
            raise exceptions.NotFound
        return Response(BestQuality(best_quality.standings(story.recording, [shown])[0]).data)

    @extend_schema(request=None, responses={200: BestQuality, 202: BestQuality, 409: BestQuality})
    @best.mapping.post
    def ask_for_best(self, request: Request, pk: int) -> Response:
        """Have it transcribed again at the best quality. Asking twice costs once."""
        story = self.get_object()
        try:
            standing = best_quality.ask_for_best(story.recording_id, request.user, story.start)
        except best_quality.TooManyError as error:
            raise exceptions.Throttled(detail=str(error)) from error
        except best_quality.RefusedError as error:
            refusal = best_quality.Standing(best_quality.State.UNAVAILABLE, str(error))
            return Response(BestQuality(refusal).data, 409)
        return Response(BestQuality(standing).data, 202 if standing.job else 200)
