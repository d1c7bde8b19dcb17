from dataclasses import asdict
from typing import Any

from django import forms
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, permissions, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from bnsite.api.access import AdminsChange
from bnsite.api.collections import Count
from bnsite.api.forms import BINARY, filled, shape, shape_of, strings
from bnsite.archive.editing import EditError
from bnsite.archive.forms import ClipForm, CorrectionForm, ExportForm, StoryEditForm, StretchForm
from bnsite.archive.merging import ConflictError
from bnsite.archive.models import Recording, Story
from bnsite.archive.operations import apply, correct, locked
from bnsite.archive.views import reading, taking
from bnsite.pipeline.bin import discard
from bnsite.pipeline.editing import edit_recordings
from bnsite.pipeline.forms import EditForm
from bnsite.search.related import related_stories
from bnsite.search.scope import Scope

ANYONE = [permissions.IsAuthenticated]
Number, Text = serializers.FloatField, serializers.CharField
WordShape = shape(
    "Word", text=Text(), start=Number(), end=Number(), confidence=Number(), origin=Text()
)
EditShape = shape(
    "Edit", summary=Text(), author=Text(allow_null=True), created=serializers.DateTimeField()
)
Quotation = shape(
    "Quotation", text=Text(), is_checked=serializers.BooleanField(), link=Text(), citation=Text()
)


class ManyForm(EditForm):
    recordings = forms.ModelMultipleChoiceField(Recording.objects.all())


class RecordingSerializer(serializers.ModelSerializer[Recording]):
    is_text = serializers.BooleanField()

    class Meta:
        model = Recording
        fields = [
            *(
                "id",
                "collection",
                "title",
                "date",
                "time",
                "zone",
                "channel",
                "programme",
                "language",
                "duration",
            ),
            *(
                "is_text",
                "source_id",
                "filename",
                "checksum",
                "size",
                "media_type",
                "doubtful_date",
                "flaw",
                "uploaded",
                "published",
            ),
        ]


class StorySerializer(serializers.ModelSerializer[Story]):
    keywords = strings()
    names = serializers.DictField(child=strings())

    class Meta:
        model = Story
        fields = ["id", "recording", "title", "start", "end", "confidence", "keywords", "names"]


class Recordings(viewsets.ReadOnlyModelViewSet[Recording]):
    """The recordings that you may see. `published` is null until one can be searched."""

    queryset, serializer_class = Recording.objects.none(), RecordingSerializer
    permission_classes = [AdminsChange]
    filterset_fields = {
        **{
            name: ["exact"]
            for name in ("collection", "channel", "programme", "language", "source_id", "checksum")
        },
        "date": ["exact", "gte", "lte", "isnull"],
        "title": ["icontains"],
    }

    def get_queryset(self) -> QuerySet[Recording]:
        return Recording.objects.visible_to(self.request.user).order_by("-pk")

    @extend_schema(request=shape_of(EditForm, "RecordingEdit"))
    def partial_update(self, request: Request, pk: int) -> Response:
        """Change its details, or move it. `clear` makes details unknown."""
        own = Recording.objects.filter(pk=self.get_object().pk)
        self._edit(own, filled(EditForm, request))
        return self.retrieve(request)

    @extend_schema(request=shape_of(ManyForm), responses=Count)
    @action(["POST"], False)
    def edit(self, request: Request) -> Response:
        """Change or move many at once."""
        form = filled(ManyForm, request)
        return Response({"count": self._edit(form.cleaned_data["recordings"], form)})

    def destroy(self, request: Request, pk: int) -> Response:
        """Put it in the bin."""
        discard(self.get_object())
        return Response(status=204)

    @extend_schema(responses=WordShape(many=True), filters=False)
    @action(["GET"], True, pagination_class=None)
    def words(self, request: Request, pk: int) -> Response:
        """With people's corrections."""
        return Response([asdict(word) for word in self.get_object().words])

    @extend_schema(responses=EditShape(many=True), filters=False)
    @action(["GET"], True, pagination_class=None)
    def history(self, request: Request, pk: int) -> Response:
        return Response(EditShape(self.get_object().history(), many=True).data)

    @extend_schema(
        request=shape_of(CorrectionForm), responses={204: None, 409: shape("Conflict", now=Text())}
    )
    @action(["POST"], True, permission_classes=ANYONE)
    def corrections(self, request: Request, pk: int) -> Response:
        """`was` is the text that you saw there, so that other people's changes can be kept."""
        found = self.get_object()
        try:
            correct(found.pk, request.user, **filled(CorrectionForm, request).cleaned_data)
        except ConflictError as conflict:
            return Response({"now": str(conflict)}, 409)
        return Response(status=204)

    @extend_schema(request=shape_of(StoryEditForm), responses={204: None})
    @action(["POST"], True, "story-edits", permission_classes=ANYONE)
    @transaction.atomic
    def story_edits(self, request: Request, pk: int) -> Response:
        found, form = locked(self.get_object().pk), filled(StoryEditForm, request)
        if not (story := found.stories.filter(pk=form.cleaned_data["story"]).first()):
            raise exceptions.NotFound("The recording has no such story now.")
        try:
            edit = form.edit_of(story)
        except EditError as error:
            raise exceptions.ParseError(str(error)) from error
        edit.author_id = request.user.pk
        apply(edit)
        return Response(status=204)

    @extend_schema(responses=BINARY)
    @action(["GET"], True)
    def media(self, request: Request, pk: int) -> HttpResponseBase:
        """What the player plays. It takes a Range header."""
        return reading.media(request._request, pk)

    @extend_schema(responses=BINARY)
    @action(["GET"], True)
    def original(self, request: Request, pk: int) -> HttpResponseBase:
        return taking.original(request._request, pk)

    @extend_schema(parameters=[shape_of(StretchForm)], responses=Quotation)
    @action(["GET"], True)
    def quotation(self, request: Request, pk: int) -> HttpResponseBase:
        return taking.quotation(request._request, pk)

    @extend_schema(parameters=[shape_of(ClipForm)], responses=BINARY)
    @action(["GET"], True)
    def clip(self, request: Request, pk: int) -> HttpResponseBase:
        return taking.clip(request._request, pk)

    @extend_schema(parameters=[shape_of(ExportForm)], responses=BINARY)
    @action(["GET"], True)
    def export(self, request: Request, pk: int) -> HttpResponseBase:
        """The recording or, with `t`, the story at that time."""
        return taking.export(request._request, pk)

    @staticmethod
    def _edit(recordings: Any, form: EditForm) -> int:
        return edit_recordings(recordings, form.details, form.cleaned_data["collection"])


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
