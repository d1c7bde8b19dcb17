"""The pages' forms as the API's input, so that each rule is written once."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from django import forms
from django.utils.datastructures import MultiValueDict
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import exceptions, serializers
from rest_framework.request import Request

from bnsite.core.forms import ManyFilesField

BINARY = {(200, "application/octet-stream"): OpenApiTypes.BINARY}


@cache
def serializer_for(form: type[forms.BaseForm], name: str = "") -> type[serializers.Serializer[Any]]:
    """Return a serializer class with a form's fields.

    It describes the input in the schema, and refuses JSON of the wrong type before the form sees
    it.
    """
    fields = {key: _field(field) for key, field in form.base_fields.items()}  # type: ignore[attr-defined]
    return type(
        f"{name or form.__name__.removesuffix('Form')}Input", (serializers.Serializer,), fields
    )


def validated_form[Form: forms.BaseForm](
    form: type[Form], request: Request, defaults: dict[str, Any] | None = None, **options: Any
) -> Form:
    """Bind a form to a request's data, and return it. Raises ValidationError.

    `defaults` stand where the request says nothing.
    """
    serializer = serializer_for(form)(data=request.data, partial=True)  # type: ignore[arg-type]
    serializer.is_valid(raise_exception=True)
    data: MultiValueDict[str, Any] = MultiValueDict()
    files: MultiValueDict[str, Any] = MultiValueDict()
    for key, value in ((defaults or {}) | serializer.validated_data).items():
        is_file = isinstance(form.base_fields.get(key), forms.FileField)  # type: ignore[attr-defined]
        (files if is_file else data).setlist(key, value if isinstance(value, list) else [value])
    return valid(form(data, files, **options))


def valid[Form: forms.BaseForm](form: Form) -> Form:
    if not form.is_valid():
        raise exceptions.ValidationError(
            {name: list(map(str, errors)) for name, errors in form.errors.items()}
        )
    return form


def make_serializer(name: str, /, **fields: Any) -> type[serializers.Serializer[Any]]:
    """Return a serializer class with these fields, to describe an answer in the schema."""
    return type(name, (serializers.Serializer,), fields)


def strings(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), **options)


@extend_schema_field(OpenApiTypes.BINARY)
class _File(serializers.FileField):
    pass


def _field(field: Any) -> Any:
    options: dict[str, Any] = {
        "required": field.required and not isinstance(field, forms.BooleanField),
        "help_text": field.help_text or None,
    }
    # Those that depend on the database are left to the form.
    fixed: Iterable[Any] = () if hasattr(field, "queryset") else getattr(field, "choices", ())
    if names := ", ".join(str(key) for key, _ in fixed if key):
        options["help_text"] = f"{field.help_text} From: {names}.".strip()
    if isinstance(field, ManyFilesField):
        return serializers.ListField(child=_File(allow_empty_file=True), **options)
    if isinstance(field, forms.FileField):
        return _File(**options)
    if isinstance(field, forms.ModelMultipleChoiceField):
        return serializers.ListField(
            child=serializers.IntegerField(min_value=0, max_value=2**62), **options
        )
    if getattr(field.widget, "allow_multiple_selected", False) or isinstance(
        field.widget, forms.MultipleHiddenInput
    ):
        return strings(**options)
    for kind, own in (
        (forms.BooleanField, serializers.BooleanField),
        (forms.FloatField, serializers.FloatField),
        (forms.IntegerField | forms.ModelChoiceField, serializers.IntegerField),
    ):
        if isinstance(field, kind):
            return own(**options)
    return serializers.CharField(allow_blank=True, **options)
