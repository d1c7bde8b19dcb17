from dataclasses import asdict
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import exceptions, mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from bnsite.api.access import Evaluators
from bnsite.api.collections import Count
from bnsite.api.forms import BINARY, serializer_for, valid, validated_form
from bnsite.archive.access import collection_for, recording_for
from bnsite.archive.models import Collection, Recording
from bnsite.evaluation.columns import columns_of
from bnsite.evaluation.exports import report_download
from bnsite.evaluation.forms import ComparisonForm, UploadForm
from bnsite.evaluation.models import BoundaryList, Comparison, Draft, Output, Reference, TurnList
from bnsite.evaluation.references import Part
from bnsite.workflows.bin import discard
from bnsite.workflows.references import accept, mark_as_checked, remove, set_purpose


class InCollectionForm(forms.Form):
    collection = forms.IntegerField()


class _DescribedUpload(UploadForm, InCollectionForm):
    pass


class _DescribedComparison(ComparisonForm, InCollectionForm):
    pass


class CheckedForm(forms.Form):
    recording = forms.IntegerField()
    with_stories = forms.BooleanField(required=False)


class AlignedForm(forms.Form):
    recording = forms.IntegerField()
    a = forms.IntegerField(required=False, help_text="A system's place in the report.")
    b = forms.IntegerField(required=False)


class ReferenceSerializer(serializers.ModelSerializer[Reference]):
    text = serializers.CharField(source="script.text", read_only=True)

    class Meta:
        model = Reference
        fields = ["id", "recording", "purpose", "made_from", "text"]
        read_only_fields = ["recording", "made_from"]


class OutputSerializer(serializers.ModelSerializer[Output]):
    text = serializers.CharField(source="script.text")

    class Meta:
        model = Output
        fields = ["id", "recording", "system", "text"]


class BoundariesSerializer(serializers.ModelSerializer[BoundaryList]):
    class Meta:
        model = BoundaryList
        fields = ["id", "recording", "system", "unit", "places", "made_from"]


class TurnsSerializer(serializers.ModelSerializer[TurnList]):
    class Meta:
        model = TurnList
        fields = ["id", "recording", "system", "turns"]


class DraftSerializer(serializers.ModelSerializer[Draft]):
    items = serializers.SerializerMethodField()

    class Meta:
        model = Draft
        fields = ["id", "collection", "purpose", "system", "items"]

    def get_items(self, draft: Draft) -> list[dict[str, Any]]:
        return [
            {key: value for key, value in item.items() if key != "script"} for item in draft.items
        ]


class ComparisonSerializer(serializers.ModelSerializer[Comparison]):
    notes = serializers.SerializerMethodField()

    class Meta:
        model = Comparison
        fields = ["id", "collection", "title", "verdict", "notes", "created"]

    def get_notes(self, comparison: Comparison) -> list[str]:
        """What may flatter a system, and what was left out or has since been deleted."""
        return getattr(comparison, "notes", None) or []


class _OfRecordings(mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet[Any]):
    permission_classes = [Evaluators]
    filterset_fields = ["recording", "recording__collection"]

    def get_queryset(self) -> QuerySet[Any]:
        visible = Recording.objects.visible_to(self.request.user)
        return super().get_queryset().filter(recording__in=visible).order_by("pk")


class References(mixins.UpdateModelMixin, _OfRecordings):
    queryset, serializer_class = Reference.objects.all(), ReferenceSerializer
    http_method_names = ["get", "post", "patch", "delete", "head", "options"]

    @extend_schema(request=serializer_for(CheckedForm), responses={201: ReferenceSerializer})
    def create(self, request: Request) -> Response:
        """Mark a recording's corrected transcript as checked. Files go through reference-drafts."""
        asked = validated_form(CheckedForm, request).cleaned_data
        recording = recording_for(request, asked["recording"])
        if not recording.transcript or recording.is_text:
            raise exceptions.ParseError("That recording has no machine transcript.")
        mark_as_checked(recording, asked["with_stories"])
        return Response(self.get_serializer(Reference.objects.get(recording=recording)).data, 201)

    def perform_update(self, serializer: Any) -> None:
        reference = serializer.instance
        set_purpose(reference, serializer.validated_data.get("purpose", reference.purpose))

    def perform_destroy(self, instance: Reference) -> None:
        remove(instance.recording, "", Part.WORDS)


class Outputs(_OfRecordings):
    """Outside systems' words."""

    queryset, serializer_class = Output.objects.all(), OutputSerializer

    def perform_destroy(self, instance: Output) -> None:
        remove(instance.recording, instance.system, Part.WORDS)


class Boundaries(_OfRecordings):
    """Those with no system are references."""

    queryset, serializer_class = BoundaryList.objects.all(), BoundariesSerializer

    def perform_destroy(self, instance: BoundaryList) -> None:
        remove(instance.recording, instance.system, Part.BOUNDARIES)


class SpeakerTurns(_OfRecordings):
    """Each turn is a start, an end and a speaker. Those with no system are references."""

    queryset, serializer_class = TurnList.objects.all(), TurnsSerializer

    def perform_destroy(self, instance: TurnList) -> None:
        remove(instance.recording, instance.system, Part.TURNS)


class Drafts(viewsets.ReadOnlyModelViewSet[Draft]):
    """Uploaded references or outside output, matched to recordings and not yet accepted."""

    queryset, serializer_class, permission_classes = (
        Draft.objects.none(),
        DraftSerializer,
        [Evaluators],
    )

    def get_queryset(self) -> QuerySet[Draft]:
        return Draft.objects.filter(
            collection__in=Collection.objects.visible_to(self.request.user)
        ).order_by("pk")

    @extend_schema(
        request={"multipart/form-data": serializer_for(_DescribedUpload, "Draft")},
        responses={201: DraftSerializer},
    )
    def create(self, request: Request) -> Response:
        collection = _collection_in(request)
        return Response(
            self.get_serializer(validated_form(UploadForm, request).save(collection)).data, 201
        )

    @extend_schema(request=None, responses=Count)
    @action(["POST"], True)
    def accept(self, request: Request, pk: int) -> Response:
        return Response({"count": accept(self.get_object())})


class Comparisons(viewsets.ReadOnlyModelViewSet[Comparison]):
    """The verdict is blank until the report is ready."""

    queryset, serializer_class, permission_classes = (
        Comparison.objects.none(),
        ComparisonSerializer,
        [Evaluators],
    )
    filterset_fields = ["collection"]

    def get_queryset(self) -> QuerySet[Comparison]:
        return Comparison.objects.visible_to(self.request.user).in_brief()

    @extend_schema(
        request=serializer_for(_DescribedComparison, "Comparison"),
        responses={201: ComparisonSerializer},
    )
    def create(self, request: Request) -> Response:
        """Among the `models`, "own" is the collection's."""
        form = validated_form(
            ComparisonForm, request, collection=_collection_in(request), user=request.user
        )
        return Response(self.get_serializer(form.save()).data, 201)

    def destroy(self, request: Request, pk: int) -> Response:
        """Put it in the bin."""
        discard(self.get_object())
        return Response(status=204)

    @extend_schema(
        parameters=[OpenApiParameter("format", enum=["json", "csv", "html"])], responses=BINARY
    )
    @action(["GET"], True)
    def report(self, request: Request, pk: int) -> HttpResponseBase:
        return report_download(self.get_object(), request.query_params.get("format", "json"))

    @extend_schema(parameters=[serializer_for(AlignedForm)], responses=OpenApiTypes.OBJECT)
    @action(["GET"], True)
    def alignment(self, request: Request, pk: int) -> Response:
        """The reference's words beside those of two systems."""
        found, asked = self.get_object(), valid(AlignedForm(request.query_params)).cleaned_data
        chosen, columns = columns_of(found, recording_for(request, asked["recording"]), asked)
        return Response({"systems": chosen, "columns": list(map(asdict, columns))})


def _collection_in(request: Request) -> Collection:
    return collection_for(
        request, validated_form(InCollectionForm, request).cleaned_data["collection"]
    )
