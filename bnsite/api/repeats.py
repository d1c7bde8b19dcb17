from django import forms
from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, permissions, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from bnsite.api.forms import serializer_for, validated_form
from bnsite.archive.edits.errors import EditError
from bnsite.archive.forms import ExampleForm, RepeatForm
from bnsite.archive.models import Recording, Repeat
from bnsite.repeats.labelling import aired
from bnsite.workflows.repeats import label_repeat, mark_example, unlabel_repeat


class NewRepeatForm(ExampleForm):
    recording = forms.ModelChoiceField(Recording.objects.all())


class RepeatSerializer(serializers.ModelSerializer[Repeat]):
    airings = serializers.IntegerField()

    class Meta:
        model = Repeat
        fields = ["id", "collection", "length", "kind", "is_confirmed", "airings"]


class Repeats(viewsets.ReadOnlyModelViewSet[Repeat]):
    """Sounds that air more than once. A recording's `sounds` say where."""

    queryset, serializer_class = aired().order_by("pk"), RepeatSerializer
    permission_classes = [permissions.IsAdminUser]
    filterset_fields = ["collection", "kind", "is_confirmed"]

    @extend_schema(request=serializer_for(NewRepeatForm), responses={201: RepeatSerializer})
    def create(self, request: Request) -> Response:
        """Mark an example."""
        try:
            made = mark_example(**validated_form(NewRepeatForm, request).cleaned_data)
        except EditError as error:
            raise exceptions.ParseError(str(error)) from error
        return Response(self.get_serializer(self.get_queryset().get(pk=made.pk)).data, 201)

    @extend_schema(request=serializer_for(RepeatForm))
    def partial_update(self, request: Request, pk: int) -> Response:
        """Confirm what it is."""
        label_repeat(self.get_object(), validated_form(RepeatForm, request).cleaned_data["kind"])
        return self.retrieve(request)

    @extend_schema(request=None, responses={204: None})
    @action(["POST"], True)
    def undo(self, request: Request, pk: int) -> Response:
        """Take back its confirmation. An example that aired only once is forgotten."""
        unlabel_repeat(self.get_object())
        return Response(status=204)
