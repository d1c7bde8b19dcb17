"""Form parts that several apps use."""

from datetime import date
from typing import Any

from django import forms
from django.core.exceptions import BadRequest

from bnsite.core.dates import DateError, read_airing
from transcription.languages.names import CODES, language_name


def language_choices() -> list[tuple[str, str]]:
    return sorted(((code, language_name(code)) for code in CODES), key=lambda pair: pair[1])


def error_text(form: forms.BaseForm) -> str:
    """Return a form's errors as one text, each after the name of its field."""
    return " ".join(
        f"{form[name].label}: {cause}" if name in form.fields else str(cause)
        for name, own in form.errors.items()
        for cause in own
    )


def cleaned(form: forms.BaseForm) -> dict[str, Any]:
    """Return the cleaned data of a form that no page shows again. Raises BadRequest."""
    if not form.is_valid():
        raise BadRequest(error_text(form))
    return form.cleaned_data


class DayField(forms.DateField):
    widget = forms.DateInput({"type": "date"})

    def to_python(self, value: Any) -> date | None:
        if not isinstance(value, str) or not value.strip():
            return super().to_python(value)
        try:
            return read_airing(value).date
        except DateError as error:
            raise forms.ValidationError(f"{error}.") from error


class ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class ManyFilesField(forms.FileField):
    widget = ManyFilesInput

    def __init__(self, **kwargs: Any) -> None:
        # The reader of each file names it when it is empty.
        super().__init__(allow_empty_file=True, **kwargs)

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        return [forms.FileField.clean(self, file) for file in data or [None]]
