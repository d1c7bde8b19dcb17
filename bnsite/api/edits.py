"""The routes by which people edit a recording, and undo their edits."""

from collections.abc import Callable

from django import forms
from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, permissions, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from bnsite.api.forms import make_serializer, serializer_for, validated_form
from bnsite.archive.edits.errors import ConflictError, EditError, StoryGoneError
from bnsite.archive.edits.history import history
from bnsite.archive.forms import CorrectionForm, SpeakerForm, StoryEditForm, UndoForm
from bnsite.archive.models import Recording, Speaker
from bnsite.workflows import edit

ANYONE = [permissions.IsAuthenticated]
Number, Text = serializers.FloatField, serializers.CharField
EditShape = make_serializer(
    "Edit",
    id=Text(source="key"),
    summary=Text(),
    author=Text(allow_null=True),
    created=serializers.DateTimeField(),
    is_undone=serializers.BooleanField(),
)
Conflict = make_serializer(
    "Conflict",
    detail=Text(),
    now=Text(),
    merged=Text(required=False),
    start=Number(required=False),
    end=Number(required=False),
)
SAVED = {204: None, 409: Conflict}


class EditActions(viewsets.GenericViewSet[Recording]):
    @extend_schema(responses=EditShape(many=True), filters=False)
    @action(["GET"], True, pagination_class=None)
    def history(self, request: Request, pk: int) -> Response:
        """Corrections, story edits, names of voices and undos, the latest first."""
        return Response(EditShape(history(self.get_object()), many=True).data)

    @extend_schema(request=serializer_for(CorrectionForm), responses=SAVED)
    @action(["POST"], True, permission_classes=ANYONE)
    def corrections(self, request: Request, pk: int) -> Response:
        """`was` is the text that you saw there, so that other people's changes can be kept."""
        return self._save(request, CorrectionForm, edit.correct)

    @extend_schema(request=serializer_for(StoryEditForm), responses=SAVED)
    @action(["POST"], True, "story-edits", permission_classes=ANYONE)
    def story_edits(self, request: Request, pk: int) -> Response:
        """Split, merge, move, rename or label a story."""
        return self._save(request, StoryEditForm, edit.edit_story)

    @extend_schema(request=serializer_for(SpeakerForm), responses=SAVED)
    @action(["POST"], True, permission_classes=ANYONE)
    def speakers(self, request: Request, pk: int) -> Response:
        """Name a voice."""
        return self._save(request, SpeakerForm, edit.name_speaker)

    @extend_schema(request=serializer_for(UndoForm), responses={204: None})
    @action(["POST"], True, permission_classes=ANYONE)
    def undo(self, request: Request, pk: int) -> Response:
        """Undo an entry of the history. To undo an undo restores its edit."""
        return self._save(request, UndoForm, edit.undo)

    def _save(
        self, request: Request, form: type[forms.Form], operation: Callable[..., object]
    ) -> Response:
        found = self.get_object()
        try:
            operation(found, request.user, **validated_form(form, request).cleaned_data)
        except ConflictError as conflict:
            return Response(Conflict({"detail": str(conflict), **conflict.details}).data, 409)
        except StoryGoneError as error:
            raise exceptions.NotFound("The recording has no such story now.") from error
        except Speaker.DoesNotExist as error:
            raise exceptions.NotFound("The recording has no such speaker.") from error
        except EditError as error:
            raise exceptions.ParseError(str(error)) from error
        return Response(status=204)
