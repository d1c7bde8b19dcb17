from django import forms
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, mixins, permissions, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from bnsite.api.forms import filled, shape_of
from bnsite.api.stories import ArticleSerializer, StorySerializer
from bnsite.archive.editing import EditError
from bnsite.archive.forms import ExampleForm, RepeatForm
from bnsite.archive.marking import label_repeat, mark_example
from bnsite.archive.models import Collection, Recording, Repeat
from bnsite.archive.views.repeats import aired
from bnsite.articles.links import articles_for, stories_about
from bnsite.articles.models import Article
from bnsite.topics.forms import TopicsForm
from bnsite.topics.models import Topics


class NewRepeatForm(ExampleForm):
    recording = forms.ModelChoiceField(Recording.objects.all())


class NewTopicsForm(TopicsForm):
    collection = forms.ModelChoiceField(Collection.objects.all())


class RepeatSerializer(serializers.ModelSerializer[Repeat]):
    airings = serializers.IntegerField()

    class Meta:
        model = Repeat
        fields = ["id", "collection", "length", "kind", "is_confirmed", "airings"]


class TopicsSerializer(serializers.ModelSerializer[Topics]):
    class Meta:
        model = Topics
        fields = ["id", "collection", "language", "name", "counts", "accuracy"]


class Repeats(viewsets.ReadOnlyModelViewSet[Repeat]):
    """Sounds that air more than once. A recording's `sounds` say where."""

    queryset, serializer_class = aired().order_by("pk"), RepeatSerializer
    permission_classes = [permissions.IsAdminUser]
    filterset_fields = ["collection", "kind", "is_confirmed"]

    @extend_schema(request=shape_of(NewRepeatForm), responses={201: RepeatSerializer})
    def create(self, request: Request) -> Response:
        """Mark an example."""
        try:
            made = mark_example(**filled(NewRepeatForm, request).cleaned_data)
        except EditError as error:
            raise exceptions.ParseError(str(error)) from error
        return Response(self.get_serializer(self.get_queryset().get(pk=made.pk)).data, 201)

    @extend_schema(request=shape_of(RepeatForm))
    def partial_update(self, request: Request, pk: int) -> Response:
        """Confirm what it is."""
        label_repeat(self.get_object(), filled(RepeatForm, request).cleaned_data["kind"])
        return self.retrieve(request)


class TopicSets(mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet[Topics]):
    """Collections' own topics."""

    queryset = Topics.objects.filter(collection__removed=None).defer("model")
    serializer_class, permission_classes = TopicsSerializer, [permissions.IsAdminUser]
    filterset_fields = ["collection"]

    @extend_schema(
        request={"multipart/form-data": shape_of(NewTopicsForm)}, responses={201: TopicsSerializer}
    )
    def create(self, request: Request) -> Response:
        form = filled(NewTopicsForm, request)
        return Response(self.get_serializer(form.save(form.cleaned_data["collection"])).data, 201)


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
