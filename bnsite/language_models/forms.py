import re
from pathlib import Path
from typing import Any

from django import forms
from django.db import transaction

from bnsite.archive.models import Collection
from bnsite.core.forms import ManyFilesField, language_choices
from bnsite.language_models.models import Text
from transcription.errors import TextError
from transcription.lm.arpa import is_arpa
from transcription.lm.articles import MOST_TEXT, read_articles
from transcription.lm.glossary import parse_glossary, read_glossary


class TextForm(forms.Form):
    uploads = ManyFilesField(
        label="Files",
        help_text="Plain text or JSON Lines, gzipped or not; a zip of those; or one ARPA file.",
    )
    language = forms.ChoiceField(choices=language_choices)

    def __init__(self, *args: Any, collection: Collection | None) -> None:
        heard = list(collection.chosen_models) if collection else []
        known = [collection and collection.language, *heard, "en"]
        super().__init__(*args)
        self.initial["language"] = next(filter(None, known))
        self.collection = collection

    def clean_uploads(self) -> list[Text]:
        texts = []
        for file in self.cleaned_data["uploads"]:
            path = Path(file.temporary_file_path())
            texts.append(Text(name=file.name, file=file, size=file.size, is_arpa=is_arpa(path)))
            # Only the start is read here. The job reports a fault further in.
            try:
                if not any(re.search(r"\w", a.text) for a in read_articles(path, file.name)):
                    raise TextError(f"{file.name} holds no words.")
            except TextError as error:
                raise forms.ValidationError(str(error)) from error
        return texts

    def clean(self) -> None:
        if self.errors:
            return
        old = Text.objects.filter(
            collection=self.collection, language=self.cleaned_data["language"]
        )
        texts = [*old, *self.cleaned_data["uploads"]]
        if sum(max(text.size, text.characters) for text in texts) > MOST_TEXT:
            raise forms.ValidationError(
                f"One language may have {MOST_TEXT / 1e9:g} GB of text here, and this "
                f"would be more."
            )
        if len(texts) > 1 and any(text.is_arpa for text in texts):
            raise forms.ValidationError(
                "An ARPA file is a whole model, so it cannot stand beside other files in its "
                "language. Remove those first."
            )

    @transaction.atomic
    def save(self) -> None:
        for text in self.cleaned_data["uploads"]:
            text.collection, text.language = self.collection, self.cleaned_data["language"]
            text.save()


class GlossaryForm(forms.ModelForm):
    file = forms.FileField(
        required=False,
        label="Or add the names in a file",
        help_text="A list, or a CSV file or workbook with the columns Name and Sounds like.",
    )

    class Meta:
        model = Collection
        fields = ["glossary"]
        labels = {"glossary": "Names"}
        help_texts = {"glossary": "One a line. To say how one sounds: Siobhan = shivawn"}

    def clean(self) -> None:
        lines = self.cleaned_data.get("glossary", "").splitlines()
        try:
            names = parse_glossary(lines, "the glossary", strict=True)
            if file := self.cleaned_data.get("file"):
                added = read_glossary(Path(file.temporary_file_path()), file.name)
                lines = list(dict.fromkeys(map(str, names + added)))
                # Together they may be too many.
                parse_glossary(lines, "the glossary")
        except TextError as error:
            raise forms.ValidationError(str(error)) from error
        self.cleaned_data["glossary"] = "\n".join(lines)
