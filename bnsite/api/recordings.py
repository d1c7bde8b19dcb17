from dataclasses import asdict
from itertools import zip_longest
from typing import Any

from django import forms
from django.db.models import F, QuerySet
from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import permissions, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from bnsite.api.access import AdminsChange
from bnsite.api.collections import Count
from bnsite.api.edits import EditActions
from bnsite.api.forms import BINARY, make_serializer, serializer_for, strings, validated_form
from bnsite.archive.access import site_of
from bnsite.archive.downloads import clip_download, export_download, original_download, played_media
from bnsite.archive.estimates import worst_first
from bnsite.archive.forms import (
    ClipForm,
    ExportForm,
    StretchForm,
    TrackForm,
)
from bnsite.archive.models import Recording
from bnsite.archive.quotations import quote
from bnsite.core.forms import cleaned
from bnsite.ingest.captions import set_captions
from bnsite.ingest.forms import EditForm
from bnsite.workflows.bin import discard
from bnsite.workflows.recordings import edit_recordings
from bnsite.workflows.tracks import choose_track

Number, Text = serializers.FloatField, serializers.CharField
WordShape = make_serializer(
    "Word",
    text=Text(),
    start=Number(),
    end=Number(),
    confidence=Number(),
    origin=Text(),
    language=Text(),
    speaker=Text(allow_null=True),
)
GapShape = make_serializer("Gap", start=Number(), end=Number(), language=Text())
QuotedTurn = make_serializer(
    "QuotedTurn",
    text=Text(),
    start=Number(),
    end=Number(),
    speaker=serializers.IntegerField(allow_null=True),
    name=Text(allow_blank=True),
    is_suggested=serializers.BooleanField(),
)
Quotation = make_serializer(
    "Quotation",
    text=Text(),
    is_checked=serializers.BooleanField(),
    link=Text(),
    citation=Text(),
    languages=strings(),
    turns=QuotedTurn(many=True),
    clip_start=Number(allow_null=True),
    clip_end=Number(allow_null=True),
)


class ManyForm(EditForm):
    recordings = forms.ModelMultipleChoiceField(Recording.objects.all())


class CaptionsForm(forms.Form):
    file = forms.FileField()


class RecordingSerializer(serializers.ModelSerializer[Recording]):
    is_text = serializers.BooleanField()

    class Meta:
        model = Recording
        fields = [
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
            "is_text",
            "source_id",
            "filename",
            "checksum",
            "size",
            "media_type",
            "doubtful_date",
            "flaw",
            "estimated_error_rate",
            "is_estimate_rough",
            "track",
            "audio_services",
            "uploaded",
            "published",
        ]


class Recordings(EditActions, viewsets.ReadOnlyModelViewSet[Recording]):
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

    @extend_schema(request=serializer_for(EditForm, "RecordingEdit"))
    def partial_update(self, request: Request, pk: int) -> Response:
        """Change its details, or move it. `clear` makes details unknown."""
        own = Recording.objects.filter(pk=self.get_object().pk)
        self._edit(own, validated_form(EditForm, request))
        return self.retrieve(request)

    @extend_schema(request=serializer_for(ManyForm), responses=Count)
    @action(["POST"], False)
    def edit(self, request: Request) -> Response:
        """Change or move many at once."""
        form = validated_form(ManyForm, request)
        return Response({"count": self._edit(form.cleaned_data["recordings"], form)})

    @extend_schema(responses=RecordingSerializer(many=True))
    @action(["GET"], False)
    def worst(self, request: Request) -> Response:
        """Those that are likely to have errors, the highest `estimated_error_rate` first."""
        page = self.paginate_queryset(self.filter_queryset(worst_first(request.user)))
        return self.get_paginated_response(self.get_serializer(page, many=True).data)

    def destroy(self, request: Request, pk: int) -> Response:
        """Put it in the bin."""
        discard(self.get_object())
        return Response(status=204)

    @extend_schema(responses=WordShape(many=True), filters=False)
    @action(["GET"], True, pagination_class=None)
    def words(self, request: Request, pk: int) -> Response:
        """With people's corrections."""
        found = self.get_object()
        pairs = zip_longest(found.words, map(str, found.speakers_of(found.words)))
        return Response(
            [
                {
                    "text": text,
                    "start": start,
                    "end": end,
                    "confidence": confidence,
                    "origin": origin,
                    "language": language or found.language,
                    "speaker": speaker,
                }
                for (text, start, end, confidence, origin, language), speaker in pairs
            ]
        )

    @extend_schema(responses=GapShape(many=True), filters=False)
    @action(["GET"], True, pagination_class=None)
    def gaps(self, request: Request, pk: int) -> Response:
        """Speech that has no words. A correction between the same times fills one."""
        found = self.get_object()
        gaps = (gap._replace(language=gap.language or found.language) for gap in found.gaps)
        return Response([gap._asdict() for gap in gaps])

    @extend_schema(request=serializer_for(TrackForm), responses={204: None})
    @action(["PUT"], True)
    def track(self, request: Request, pk: int) -> Response:
        """Transcribe and play other tracks or channels. `audio_services` lists the likely ones."""
        choose_track(self.get_object(), validated_form(TrackForm, request).cleaned_data["track"])
        return Response(status=204)

    @extend_schema(responses=OpenApiTypes.OBJECT)
    @action(["GET"], True)
    def sounds(self, request: Request, pk: int) -> Response:
        """Its speech, music, noise and silence; its speakers and their turns; and its repeats."""
        found = self.get_object()
        rows = {
            "stretches": ("start", "end", "sound", "condition"),
            "turns": ("start", "end", "speaker"),
        }
        return Response(
            {
                name: [dict(zip(keys, row, strict=True)) for row in getattr(found, name)]
                for name, keys in rows.items()
            }
            | {
                "speakers": [
                    {name: getattr(one, name) for name in ("number", "name", "is_confirmed")}
                    | {"suggested_by": one.suggested_by and one.suggested_by._asdict()}
                    for one in found.speakers.all()
                ],
                "repeats": list(
                    found.spots.values("repeat", "start", "end", kind=F("repeat__kind"))
                ),
            }
        )

    @extend_schema(
        request={"multipart/form-data": serializer_for(CaptionsForm)}, responses={204: None}
    )
    @action(["PUT", "DELETE"], True)
    def captions(self, request: Request, pk: int) -> Response:
        """Give it captions or a script to follow, or take those away."""
        found = self.get_object()
        set_captions(
            found,
            request.method == "PUT" and validated_form(CaptionsForm, request).cleaned_data["file"],
        )
        return Response(status=204)

    @extend_schema(responses=BINARY)
    @action(["GET"], True)
    def media(self, request: Request, pk: int) -> HttpResponseBase:
        """What the player plays. It takes a Range header."""
        return played_media(self.get_object(), request.headers.get("Range", ""))

    @extend_schema(responses=BINARY)
    @action(["GET"], True, permission_classes=[permissions.IsAdminUser])
    def original(self, request: Request, pk: int) -> HttpResponseBase:
        return original_download(self.get_object())

    @extend_schema(parameters=[serializer_for(StretchForm)], responses=Quotation)
    @action(["GET"], True)
    def quotation(self, request: Request, pk: int) -> HttpResponseBase:
        found, asked = self.get_object(), cleaned(StretchForm(request.query_params))
        return Response(asdict(quote(found, **asked, site=site_of(request))))

    @extend_schema(parameters=[serializer_for(ClipForm)], responses=BINARY)
    @action(["GET"], True)
    def clip(self, request: Request, pk: int) -> HttpResponseBase:
        return clip_download(self.get_object(), **cleaned(ClipForm(request.query_params)))

    @extend_schema(parameters=[serializer_for(ExportForm)], responses=BINARY)
    @action(["GET"], True)
    def export(self, request: Request, pk: int) -> HttpResponseBase:
        """The recording or, with `t`, the story at that time."""
        return export_download(self.get_object(), **cleaned(ExportForm(request.query_params)))

    @staticmethod
    def _edit(recordings: Any, form: EditForm) -> int:
        return edit_recordings(recordings, form.details, form.cleaned_data["collection"])
