from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.db.models import Q

from bnsite.archive.edits.anchors import Anchor
from bnsite.archive.edits.boundaries import Action
from bnsite.archive.media.clips import CLIP_FORMATS, LONGEST_CLIP
from bnsite.archive.models import Collection, Repeat
from bnsite.core.formats import FORMATS
from bnsite.core.forms import language_choices
from segmentation.kinds import Kind
from segmentation.methods import DEFAULT_METHOD, METHODS
from transcription.systems.table import SYSTEMS

LONGEST_CORRECTION = 5000


class NewCollectionForm(forms.ModelForm):
    language = forms.ChoiceField(
        required=False, choices=lambda: [("", "Detect in each recording"), *language_choices()]
    )

    class Meta:
        model = Collection
        fields = ["name", "language", "audience", "members", "quality"]
        labels = {"audience": "Who sees it", "members": "Chosen people"}
        help_texts = {"members": "Ticking someone makes it for admins and chosen people."}
        widgets = {"members": forms.CheckboxSelectMultiple}

    def __init__(self, *args: Any, follows_members: bool = True, **kwargs: Any) -> None:
        """With `follows_members`, choosing someone new sets the audience to chosen people."""
        super().__init__(*args, **kwargs)
        self._follows_members, self._quality = follows_members, self.instance.quality
        self.fields["audience"].required = self.fields["quality"].required = False
        # A member who has become an admin stays one, for when they no longer are.
        members = [user.pk for user in self.initial.get("members", [])]
        people = User.objects.filter(Q(is_staff=False) | Q(pk__in=members)).order_by("username")
        self.fields["members"].queryset = people  # type: ignore[attr-defined]
        # A tick must mean that the person is chosen now.
        if self.instance.audience != Collection.Audience.CHOSEN:
            self.initial["members"] = []

    def clean_name(self) -> str:
        others = Collection.objects.exclude(pk=self.instance.pk)
        is_taken = others.filter(name__iexact=self.cleaned_data["name"]).exists()
        if is_taken and "name" in self.changed_data:
            raise forms.ValidationError("Another collection has that name.")
        return str(self.cleaned_data["name"])

    def clean_audience(self) -> str:
        return self.cleaned_data["audience"] or self.instance.audience

    def clean_quality(self) -> str:
        return self.cleaned_data["quality"] or self.instance.quality

    def clean(self) -> None:
        super().clean()
        added = set(self.cleaned_data.get("members", [])) - set(self.initial["members"])
        if not (added and self._follows_members) or self.errors:
            return
        if self.cleaned_data["audience"] in (self.instance.audience, Collection.Audience.CHOSEN):
            self.cleaned_data["audience"] = Collection.Audience.CHOSEN
        else:
            self.add_error("audience", "Choose “Admins and chosen people”, or untick the people.")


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
        required=False, label="Forget the model and revision that were chosen, and choose again"
    )

    class Meta(NewCollectionForm.Meta):
        fields = [*NewCollectionForm.Meta.fields, "model", "system", "segmenter", "trusts_captions"]
        labels = NewCollectionForm.Meta.labels | {
            "model": "Another acoustic model",
            "trusts_captions": "Index timed captions as they are, with no recognition",
        }
        help_texts = NewCollectionForm.Meta.help_texts | {
            "model": "A hub id, or the path of a .nemo file or Transformers folder on the server. "
            "It overrides the quality."
        }

    def save(self, commit: bool = True) -> Any:
        if self.cleaned_data["choose_again"] or self.instance.quality != self._quality:
            self.instance.chosen_models = {}
        if self.cleaned_data["choose_again"] and self.instance.pk:
            self.instance.model_revisions.all().delete()
        return super().save(commit)


class StretchForm(forms.Form):
    start = forms.FloatField(min_value=0, max_value=10**7)
    end = forms.FloatField(min_value=0, max_value=10**7)

    def clean(self) -> None:
        if not self.errors and self.cleaned_data["start"] > self.cleaned_data["end"]:
            raise forms.ValidationError("The end must come after the start.")


class CorrectionForm(StretchForm):
    text = forms.CharField(
        required=False,
        max_length=LONGEST_CORRECTION,
        help_text="Always give it. A blank one deletes the words.",
    )
    was = forms.CharField(required=False, max_length=LONGEST_CORRECTION, empty_value=None)
    checked = forms.BooleanField(required=False)
    is_gap = forms.BooleanField(required=False, help_text="You saw no words there.")

    def clean(self) -> None:
        super().clean()
        if "text" not in self.data:
            self.add_error("text", "Give the new words, or a blank text to delete the old ones.")
        if self.cleaned_data.pop("is_gap"):
            self.cleaned_data["was"] = ""


class AnchorField(forms.JSONField):
    """The words that a page shows in some place, with their times and their neighbours."""

    def clean(self, value: Any) -> Anchor | None:
        if not (stored := super().clean(value)):
            return None
        try:
            seen = Anchor.from_json(stored)
        except (KeyError, OverflowError, TypeError, ValueError) as error:
            raise forms.ValidationError("This is not what the page sends.") from error
        times = [t for w in (*seen.before, *seen.words, *seen.after) for t in (w.start, w.end)]
        is_timed = all(0 <= time <= 10**7 for time in (*times, seen.start, seen.end))
        if not is_timed or len(times) > LONGEST_CORRECTION:
            raise forms.ValidationError("This is not what the page sends.")
        return seen


class PageCorrectionForm(CorrectionForm):
    seen = AnchorField(required=False)


class ClipForm(StretchForm):
    format = forms.ChoiceField(choices=[(name, name) for name in CLIP_FORMATS])

    def clean(self) -> None:
        super().clean()
        if not self.errors and self.cleaned_data["end"] - self.cleaned_data["start"] > LONGEST_CLIP:
            raise forms.ValidationError(
                f"A clip may be at most {LONGEST_CLIP / 60:g} minutes long."
            )


class SpeakerForm(forms.Form):
    number = forms.IntegerField(min_value=1, max_value=10**6)
    name = forms.CharField(
        required=False, max_length=100, help_text="A blank one turns a suggestion down."
    )
    was = forms.CharField(required=False, max_length=100, help_text="The name that you saw.")

    def clean_was(self) -> str | None:
        return self.cleaned_data["was"] if "was" in self.data else None


class TrackForm(forms.Form):
    track = forms.CharField(
        required=False,
        max_length=200,
        help_text="A track such as 2, a channel such as 1.2, or several such as 1+3. "
        "A blank one goes back to the default.",
    )


class RepeatForm(forms.Form):
    kind = forms.ChoiceField(choices=Repeat.Kind.choices)


class ExampleForm(StretchForm, RepeatForm):
    pass


class TimeForm(forms.Form):
    t = forms.FloatField(required=False)


class ExportForm(TimeForm):
    """With a time, the story at that time; without, the whole recording."""

    format = forms.ChoiceField(choices=[(name, name) for name in FORMATS])


class StoryEditForm(forms.Form):
    story = forms.IntegerField()
    action = forms.ChoiceField(choices=[(action.value, action.value) for action in Action])
    at = forms.FloatField(required=False)
    title = forms.CharField(required=False, max_length=300)
    kind = forms.ChoiceField(required=False, choices=[(kind.value, kind.value) for kind in Kind])
    start = forms.FloatField(required=False, help_text="Finds the story if its id has changed.")
    end = forms.FloatField(required=False)
    was_title = forms.CharField(
        required=False, empty_value=None, help_text="The headline that you saw."
    )
    was_kind = forms.CharField(required=False, empty_value=None, help_text="The kind that you saw.")


class PageStoryEditForm(StoryEditForm):
    seen = AnchorField(required=False)


class UndoForm(forms.Form):
    edit = forms.CharField(max_length=40, help_text="The `id` of an entry of the history.")
