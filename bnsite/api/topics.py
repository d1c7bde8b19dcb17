from django import forms
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, permissions, serializers, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from bnsite.api.forms import serializer_for, validated_form
from bnsite.archive.models import Collection
from bnsite.topics.forms import TopicsForm
from bnsite.topics.models import Topics
from bnsite.workflows.texts import remove_topics, set_topics


class NewTopicsForm(TopicsForm):
    collection = forms.ModelChoiceField(Collection.objects.all())


class TopicsSerializer(serializers.ModelSerializer[Topics]):
    class Meta:
        model = Topics
        fields = ["id", "collection", "language", "name", "counts", "accuracy"]


class TopicSets(mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet[Topics]):
    """Collections' own topics."""

    queryset = Topics.objects.filter(collection__removed=None).defer("model")
    serializer_class, permission_classes = TopicsSerializer, [permissions.IsAdminUser]
    filterset_fields = ["collection"]

    @extend_schema(
        request={"multipart/form-data": serializer_for(NewTopicsForm)},
        responses={201: TopicsSerializer},
    )
    def create(self, request: Request) -> Response:
        form = validated_form(NewTopicsForm, request)
        topics = set_topics(form.cleaned_data["collection"], form)
        return Response(self.get_serializer(topics).data, 201)

    def perform_destroy(self, instance: Topics) -> None:
        remove_topics(instance.collection, instance.language)
