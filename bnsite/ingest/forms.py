from pathlib import Path
from typing import Any

from django import forms

from bnsite.archive.models import Collection
from bnsite.core.dates import ORDERS, DateError, read_time, read_zone
from bnsite.core.forms import DayField
from bnsite.ingest.details import LONGEST, Details
from bnsite.ingest.file_names import compiled_pattern
from bnsite.ingest.models import Sheet
from bnsite.ingest.sheets import read_sheet
from transcription.errors import InputError


class ZoneField(forms.CharField):
    def to_python(self, value: Any) -> str:
        try:
            return read_zone(typed) if (typed := super().to_python(value)) else ""
        except DateError as error:
            raise forms.ValidationError(f"{error}.") from error


class ReadingForm(forms.Form):
    """How to read what a spreadsheet or a file's name says."""

    dates = forms.ChoiceField(
        required=False,
        label="Read 01/02/2024 as",
        choices=[
            ("", "Not said"),
            (ORDERS[0], "1 February (day first)"),
            (ORDERS[1], "2 January (month first)"),
        ],
    )
    zone = ZoneField(
        required=False,
        max_length=64,
        label="Time zone",
        help_text="Of times that state none, such as Europe/Tallinn or +02:00.",
    )


class NamesForm(ReadingForm):
    pattern = forms.CharField(
        required=False,
        max_length=200,
        help_text="Such as {channel}_{programme}_{date}_{time}, with * for a part to skip. Without "
        "one, only dates and times are looked for.",
    )

    def clean_pattern(self) -> str:
        try:
            if pattern := self.cleaned_data["pattern"]:
                compiled_pattern(pattern)
        except ValueError as error:
            raise forms.ValidationError(str(error)) from error
        return str(pattern)


class ImportForm(NamesForm):
    channel = forms.CharField(required=False, max_length=LONGEST["channel"])
    programme = forms.CharField(required=False, max_length=LONGEST["programme"])


class SheetForm(forms.Form):
    file = forms.FileField(
        label="Spreadsheet",
        help_text="CSV or XLSX, with a column headed File, and any of Date, Time, Zone, Channel, "
        "Programme and Title.",
    )

    def clean_file(self) -> Sheet:
        file = self.cleaned_data["file"]
        try:
            return Sheet(
                name=file.name, rows=read_sheet(Path(file.temporary_file_path()), file.name)
            )
        except InputError as error:
            raise forms.ValidationError(f"{file.name}: {error}.") from error

    def save(self, collection: Collection) -> Sheet:
        sheet: Sheet = self.cleaned_data["file"]
        sheet.collection = collection
        sheet.save()
        return sheet


class EditForm(forms.Form):
    """A field that is left blank stays as it is."""

    CLEARABLE = {"date": None, "time": None, "channel": "", "programme": ""}

    title = forms.CharField(required=False, max_length=LONGEST["title"])
    date = DayField(required=False, label="Air date")
    time = forms.CharField(required=False, max_length=40, label="Air time")
    zone = ZoneField(
        required=False,
        max_length=64,
        label="Time zone",
        help_text="Such as Europe/Tallinn or +02:00.",
    )
    channel = forms.CharField(required=False, max_length=LONGEST["channel"])
    programme = forms.CharField(required=False, max_length=LONGEST["programme"])
    clear = forms.MultipleChoiceField(
        required=False,
        label="Make unknown",
        choices=[(name, name.capitalize()) for name in CLEARABLE],
        widget=forms.CheckboxSelectMultiple,
    )
    collection = forms.ModelChoiceField(
        Collection.objects.filter(is_invented=False),
        required=False,
        label="Move to",
        empty_label="Leave where it is",
    )

    def clean(self) -> None:
        try:
            if typed := self.cleaned_data.get("time"):
                self.cleaned_data["time"], zone = read_time(typed)
                self.cleaned_data["zone"] = self.cleaned_data.get("zone") or zone
        except DateError as error:
            self.add_error("time", f"{error}.")

    @property
    def details(self) -> Details:
        asked = self.cleaned_data
        given = {
            n: asked[n] for n in (*LONGEST, "date", "time", "zone") if asked[n] not in (None, "")
        }
        return given | {name: self.CLEARABLE[name] for name in asked["clear"]}


class OrderForm(forms.Form):
    dates = forms.ChoiceField(choices=[(name, name) for name in ORDERS])
