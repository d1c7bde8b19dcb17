from typing import Any

from django import forms
from django.utils.html import format_html

from bnsite.archive.forms import CollectionForm, NewCollectionForm
from bnsite.recognition.costs import Cost, costs_of

ACTIONS = ("try", "move", "move-and-transcribe", "stay")
OTHER_MODEL = "other"


class ModelOfferForm(forms.Form):
    language = forms.CharField(max_length=8)
    action = forms.ChoiceField(choices=[(name, name) for name in ACTIONS])


def _label(cost: Cost) -> str:
    return format_html('{}: <span class="muted">{}</span>', cost.quality.title(), cost)


class NewCollectionPageForm(NewCollectionForm):
    """Shows each quality with its cost."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.quality_field = self.fields["quality"] = forms.ChoiceField(
            required=False,
            widget=forms.RadioSelect,
            choices=[(cost.quality.value, _label(cost)) for cost in costs_of(self.instance)],
            help_text="A higher quality makes fewer errors, and takes longer.",
        )


class SettingsPageForm(NewCollectionPageForm, CollectionForm):
    """Shows a collection's own model as one more choice of quality."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.quality_field.choices += [(OTHER_MODEL, "Another model, named below")]  # type: ignore[operator]
        if self.instance.model:
            self.initial["quality"] = OTHER_MODEL

    def clean(self) -> None:
        super().clean()
        asked = self.cleaned_data
        if asked.get("quality") == OTHER_MODEL:
            asked["quality"] = self.instance.quality
            if asked.get("model") == "":
                self.add_error("model", "Name the model, or choose one of the three qualities.")
        elif self.data.get("quality") and "model" not in self.changed_data:
            # The box still holds the model that the admin is moving away from.
            asked["model"] = ""
