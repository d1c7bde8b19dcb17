from dataclasses import fields
from typing import Any

from django import forms

from bnsite.core.forms import DayField
from bnsite.search.documents import PERIODS
from bnsite.search.results import LAST_PAGE
from bnsite.search.scope import Search
from bnsite.search.syntax import LONGEST_QUERY
from bnsite.search.trends import MOST_QUERIES

MOST_NAMES = 10


class ManyTextsField(forms.Field):
    widget = forms.MultipleHiddenInput

    def __init__(self, most: int, label: str) -> None:
        super().__init__(required=False, label=label)
        self._most = most

    def clean(self, value: Any) -> tuple[str, ...]:
        one = forms.CharField(required=False, max_length=LONGEST_QUERY)
        texts = tuple(dict.fromkeys(filter(None, map(one.clean, value or ()))))
        if len(texts) > self._most:
            raise forms.ValidationError(f"Give at most {self._most}.")
        return texts


class SwitchInput(forms.CheckboxInput):
    def value_from_datadict(self, data: Any, files: Any, name: str) -> Any:
        # To a checkbox, "0" and "off" are ticks.
        is_off = str(data.get(name)).lower() in ("0", "off", "no")
        return not is_off and super().value_from_datadict(data, files, name)


class SwitchField(forms.BooleanField):
    widget = SwitchInput


class FiltersForm(forms.Form):
    collection = forms.IntegerField(required=False, min_value=0, max_value=2**62)
    channel = forms.CharField(required=False, max_length=100)
    no_channel = SwitchField(required=False, help_text="Only recordings that name none.")
    programme = forms.CharField(required=False, max_length=100)
    language = forms.CharField(required=False, max_length=8)
    name = ManyTextsField(MOST_NAMES, "Names")
    speaker = forms.CharField(required=False, max_length=120)
    topic = forms.CharField(required=False, max_length=100)
    since = DayField(required=False, label="From")
    until = DayField(required=False, label="To")
    sound_alikes = SwitchField(
        required=False,
        label="Count sound-alikes",
        help_text="Stories that have what sounds like the words count as matches too.",
    )

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and since > until:
            raise forms.ValidationError("The first date is after the last.")

    @property
    def search(self) -> Search:
        names = {field.name for field in fields(Search)}
        return Search(**{k: v for k, v in self.cleaned_data.items() if k in names})


class SearchForm(FiltersForm):
    q = forms.CharField(required=False, max_length=LONGEST_QUERY, label="Search")
    sort = forms.ChoiceField(
        required=False,
        choices=[
            ("", "Relevance"),
            ("newest", "Newest"),
            ("oldest", "Oldest"),
            ("published", "Last added"),
        ],
    )
    page = forms.IntegerField(required=False, min_value=1, max_value=LAST_PAGE)
    similar = SwitchField(required=False)
    # The matches that this saved search found after this moment are marked as new.
    saved = forms.IntegerField(required=False, min_value=0, max_value=2**62)
    seen = forms.IntegerField(required=False, min_value=0, max_value=2**57)


class TrendForm(FiltersForm):
    query = ManyTextsField(MOST_QUERIES, "Queries")
    period = forms.ChoiceField(
        required=False, choices=[("", "To fit"), *((name, name.capitalize()) for name in PERIODS)]
    )
    measure = forms.ChoiceField(
        required=False, choices=[("", "Stories"), ("airtime", "Share of airtime")]
    )
    by_channel = SwitchField(required=False, label="By channel")
