from typing import Any

from django import forms

from transcription.lm.glossary import LONGEST_NAME

MOST_WORDS = 6


class DecisionForm(forms.Form):
    name = forms.CharField(max_length=LONGEST_NAME, required=False)
    # The button beside a spelling, which goes before what is typed.
    chosen = forms.CharField(max_length=LONGEST_NAME, required=False)
    dismiss = forms.BooleanField(required=False)
    spellings = forms.Field(widget=forms.MultipleHiddenInput, required=False)

    def clean(self) -> dict[str, Any]:
        """Leave the spellings, and the name that they are, which is blank to dismiss them."""
        data = self.cleaned_data
        spellings = [text for text in data.get("spellings") or () if text.isprintable()]
        words = (data.get("chosen") or data.get("name", "")).split()
        if self.errors:
            return data
        if data["dismiss"] and not spellings:
            raise forms.ValidationError("Tick the spellings to dismiss.")
        if data["dismiss"]:
            return {"spellings": spellings, "name": ""}
        if not any(map(str.isalpha, "".join(words))) or len(words) > MOST_WORDS:
            raise forms.ValidationError(f"Type the name, in up to {MOST_WORDS} words.")
        return {"spellings": spellings, "name": " ".join(words)}
