from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, mixins, permissions, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from bnsite.api.collections import Count
from bnsite.api.forms import make_serializer, serializer_for, valid, validated_form
from bnsite.archive.models import Collection
from bnsite.core.forms import ManyFilesField
from bnsite.ingest import catalogue
from bnsite.ingest.forms import NamesForm, ReadingForm, SheetForm
from bnsite.ingest.models import Sheet, Upload
from bnsite.ingest.plans import Plan
from bnsite.ingest.slices import LARGEST_SLICE, OffsetError, add_slice, begin_upload
from bnsite.ingest.unfinished import discard_upload
from bnsite.workflows.intake import take_posted

OPEN = Collection.objects.filter(is_invented=False)
Text = serializers.CharField
ChangeSerializer = make_serializer(
    "Change",
    line=serializers.IntegerField(),
    name=Text(),
    before=Text(),
    after=Text(),
    fault=Text(),
    is_another_airing=serializers.BooleanField(),
)


class BeginningForm(forms.Form):
    collection = forms.ModelChoiceField(OPEN)
    name = forms.CharField(max_length=1000, help_text="The file's name, with any folders.")
    size = forms.IntegerField(min_value=1)
    stamp = forms.CharField(
        required=False,
        max_length=100,
        help_text="Its modification time. With the same name, size and stamp, an unfinished upload "
        "is taken up again.",
    )
    is_backfill = forms.BooleanField(required=False, help_text="Let single recordings go first.")
    comes_with = forms.CharField(
        required=False,
        max_length=1000,
        help_text="Of captions: the name of their recording, if you send that next. They wait for "
        "it, whatever other recordings have that name.",
    )


class WholeForm(forms.Form):
    collection = forms.ModelChoiceField(OPEN)
    files = ManyFilesField()  # type: ignore[assignment]


class OffsetForm(forms.Form):
    offset = forms.IntegerField(min_value=0)


class PreviewedForm(forms.Form):
    previewed = forms.CharField(
        required=False,
        help_text="The preview's Plan header. If the result would differ, the answer is 409.",
    )


class ApplySheetForm(ReadingForm, PreviewedForm):
    pass


class ApplyNamesForm(NamesForm, PreviewedForm):
    pass


class StalePreview(exceptions.APIException):
    status_code = 409
    default_detail = "The result has changed since that preview. Nothing was applied."


class NewSheetForm(SheetForm):
    collection = forms.ModelChoiceField(Collection.objects.all())


class UploadSerializer(serializers.ModelSerializer[Upload]):
    class Meta:
        model = Upload
        fields = [
            "id",
            "collection",
            "name",
            "size",
            "received",
            "state",
            "message",
            "recording",
            "changed",
        ]


class SheetSerializer(serializers.ModelSerializer[Sheet]):
    class Meta:
        model = Sheet
        fields = ["id", "collection", "name"]


class Uploads(viewsets.ReadOnlyModelViewSet[Upload]):
    """Every file that was offered, and what became of it."""

    queryset, serializer_class = Upload.objects.filter(collection__removed=None), UploadSerializer
    permission_classes = [permissions.IsAdminUser]
    filterset_fields = ["collection", "state"]

    @extend_schema(request=serializer_for(BeginningForm), responses={201: UploadSerializer})
    def create(self, request: Request) -> Response:
        """Begin an upload in slices, or find how much of it was `received` before."""
        return Response(
            self.get_serializer(
                begin_upload(**validated_form(BeginningForm, request).cleaned_data)
            ).data,
            201,
        )

    @extend_schema(
        parameters=[serializer_for(OffsetForm)],
        request={"application/octet-stream": OpenApiTypes.BINARY},
        responses={200: UploadSerializer, 409: UploadSerializer},
    )
    @action(["PUT"], True)
    def slice(self, request: Request, pk: int) -> Response:
        """Up to 16 MiB, from `received` on. After the last, a job takes the file in."""
        upload, offset = (
            self.get_object(),
            valid(OffsetForm(request.query_params)).cleaned_data["offset"],
        )
        if len(content := request.read(LARGEST_SLICE + 1)) > LARGEST_SLICE:
            raise exceptions.ParseError(f"A slice may be at most {LARGEST_SLICE} bytes.")
        try:
            return Response(self.get_serializer(add_slice(upload, offset, content)).data)
        except OffsetError:
            return Response(self.get_serializer(self.get_object()).data, 409)

    @extend_schema(
        request={"multipart/form-data": serializer_for(WholeForm)},
        responses={201: UploadSerializer(many=True)},
        filters=False,
    )
    @action(["POST"], False, pagination_class=None)
    def whole(self, request: Request) -> Response:
        """Take recordings, captions, zips, spreadsheets or JSON Lines in one request."""
        asked = validated_form(WholeForm, request).cleaned_data
        return Response(
            self.get_serializer(take_posted(asked["collection"], asked["files"]), many=True).data,
            201,
        )

    def destroy(self, request: Request, pk: int) -> Response:
        """Delete what has come of one that is half sent, cancelled, failed or `waiting`."""
        if not discard_upload(self.get_object()):
            raise exceptions.ParseError("It has been taken in, or a job is taking it in.")
        return Response(status=204)

    @extend_schema(request=None, responses={204: None})
    @action(["POST"], True)
    def dismiss(self, request: Request, pk: int) -> Response:
        Upload.objects.filter(pk=self.get_object().pk).update(is_dismissed=True)
        return Response(status=204)


class Sheets(mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet[Sheet]):
    """Spreadsheets that wait to be applied."""

    queryset, serializer_class = (
        Sheet.objects.filter(collection__removed=None).order_by("pk"),
        SheetSerializer,
    )
    permission_classes = [permissions.IsAdminUser]

    @extend_schema(
        request={"multipart/form-data": serializer_for(NewSheetForm)},
        responses={201: SheetSerializer},
    )
    def create(self, request: Request) -> Response:
        form = validated_form(NewSheetForm, request)
        return Response(self.get_serializer(form.save(form.cleaned_data["collection"])).data, 201)

    @extend_schema(parameters=[serializer_for(ReadingForm)], responses=ChangeSerializer(many=True))
    @action(["GET"], True, pagination_class=None)
    def preview(self, request: Request, pk: int) -> Response:
        asked = valid(ReadingForm(request.query_params)).cleaned_data
        return _previewed(catalogue.preview_sheet(self.get_object(), asked))

    @extend_schema(request=serializer_for(ApplySheetForm), responses=Count)
    @action(["POST"], True)
    def apply(self, request: Request, pk: int) -> Response:
        """Rows with a fault are left out. Dates that read two ways need `dates`."""
        apply = partial(catalogue.apply_sheet, self.get_object())
        return _applied(apply, validated_form(ApplySheetForm, request).cleaned_data)


class FileNames(viewsets.ViewSet):
    """Details from the names of a collection's files. The id is the collection's."""

    permission_classes = [permissions.IsAdminUser]

    @extend_schema(
        parameters=[serializer_for(NamesForm)],
        responses=ChangeSerializer(many=True),
        operation_id="file_names_preview",
    )
    def retrieve(self, request: Request, pk: int) -> Response:
        asked: Any = valid(NamesForm(request.query_params)).cleaned_data
        return _previewed(catalogue.preview_names(get_object_or_404(Collection, pk=pk), asked))

    @extend_schema(request=serializer_for(ApplyNamesForm), responses=Count)
    @action(["POST"], True)
    def apply(self, request: Request, pk: int) -> Response:
        """What a spreadsheet or a person gave a recording stays."""
        apply = partial(catalogue.apply_names, get_object_or_404(Collection, pk=pk))
        return _applied(apply, validated_form(ApplyNamesForm, request).cleaned_data)


def _previewed(plan: Plan) -> Response:
    return Response(ChangeSerializer(plan.changes, many=True).data, headers={"Plan": plan.digest})


def _applied(apply: Callable[[dict[str, Any], str], int], asked: dict[str, Any]) -> Response:
    try:
        return Response({"count": apply(asked, asked["previewed"])})
    except catalogue.StalePreviewError as error:
        raise StalePreview from error
    except catalogue.DoubtfulDateError as error:
        raise exceptions.ValidationError({"dates": [str(error)]}) from error
