from django import forms
from drf_spectacular.utils import extend_schema
from rest_framework import permissions, serializers, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from bnsite.api.forms import serializer_for, validated_form
from bnsite.archive.models import Collection
from bnsite.language_models.forms import TextForm
from bnsite.language_models.models import Text, TrainedModel
from bnsite.workflows.bin import discard
from bnsite.workflows.texts import add_texts


class OwnerForm(forms.Form):
    collection = forms.ModelChoiceField(
        Collection.objects.all(), required=False, help_text="Without one, it is generic text."
    )


class _DescribedForm(TextForm, OwnerForm):  # type: ignore[misc]
    pass


class TextSerializer(serializers.ModelSerializer[Text]):
    class Meta:
        model = Text
        fields = ["id", "collection", "language", "name", "size", "fault", "uploaded"]


class ModelSerializer(serializers.ModelSerializer[TrainedModel]):
    class Meta:
        model = TrainedModel
        fields = ["id", "collection", "language", "facts", "report", "created"]


class Texts(viewsets.ReadOnlyModelViewSet[Text]):
    """What the language models are trained on."""

    queryset, serializer_class = Text.objects.all(), TextSerializer
    permission_classes = [permissions.IsAdminUser]
    filterset_fields = ["collection", "language"]

    @extend_schema(
        request={"multipart/form-data": serializer_for(_DescribedForm, "Text")},
        responses={201: TextSerializer(many=True)},
        filters=False,
    )
    def create(self, request: Request) -> Response:
        form = validated_form(
            TextForm,
            request,
            collection=validated_form(OwnerForm, request).cleaned_data["collection"],
        )
        return Response(self.get_serializer(add_texts(form), many=True).data, 201)

    def destroy(self, request: Request, pk: int) -> Response:
        """Put it in the bin."""
        discard(self.get_object())
        return Response(status=204)


class LanguageModels(viewsets.ReadOnlyModelViewSet[TrainedModel]):
    queryset = TrainedModel.objects.filter(collection__removed=None).order_by("pk")
    serializer_class, permission_classes = ModelSerializer, [permissions.IsAdminUser]
    filterset_fields = ["collection", "language"]
