from typing import Any

from django import forms

from bnsite.archive import editing
from bnsite.archive.models import Collection, Correction, Story, StoryEdit
from bnsite.forms import language_choices
from segmentation.methods import DEFAULT_METHOD, METHODS
from transcription.systems.table import SYSTEMS


class NewCollectionForm(forms.ModelForm):
    language = forms.ChoiceField(
        required=False, choices=lambda: [("", "Detect in each recording"), *language_choices()]
    )

    class Meta:
        model = Collection
        fields = ["name", "language"]


class CollectionForm(NewCollectionForm):
    system = forms.ChoiceField(
        required=False,
        choices=[
            ("", "The best for the text at hand"),
            *((name, f"{name}: {system.summary}") for name, system in SYSTEMS.items()),
        ],
    )
    segmenter = forms.ChoiceField(
        required=False,
        choices=[("", f"The default ({DEFAULT_METHOD})"), *((m, m) for m in METHODS)],
    )
    choose_again = forms.BooleanField(
        required=False, label="Forget the model that was chosen, and choose again"
    )

    class Meta:
        model = Collection
        fields = ["name", "language", "model", "system", "segmenter"]
        labels = {"model": "Acoustic model"}
        help_texts = {
            "model": "A hub id, or the path of a .nemo file or Transformers folder on the server. "
            "Leave it empty for the best that loads."
        }

    def save(self, commit: bool = True) -> Any:
        if self.cleaned_data["choose_again"]:
            self.instance.chosen_models = {}
        return super().save(commit)


class CorrectionForm(forms.ModelForm):
    class Meta:
        model = Correction
        fields = ["start", "end", "text"]

    def clean(self) -> None:
        if not 0 <= self.cleaned_data.get("start", 0) <= self.cleaned_data.get("end", 0):
            raise forms.ValidationError("A correction must end after it starts.")


class StoryEditForm(forms.Form):
    story = forms.IntegerField()
    action = forms.ChoiceField(choices=[(a, a) for a in ("split", "merge", "move", "rename")])
    at = forms.FloatField(required=False)
    title = forms.CharField(required=False, max_length=300)

    def edit_of(self, story: Story) -> StoryEdit:
        """Raises EditError."""
        at = self.cleaned_data["at"] or 0
        match self.cleaned_data["action"]:
            case "split":
                return editing.split(story, at)
            case "merge":
                return editing.merge(story)
            case "move":
                return editing.move(story, at)
        return editing.rename(story, " ".join(self.cleaned_data["title"].split()))
