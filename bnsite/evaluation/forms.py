from pathlib import Path, PurePath
from typing import Any

from django import forms
from django.db import transaction

from bnsite.archive.models import Collection, Recording
from bnsite.evaluation.models import Reference
from bnsite.forms import ManyFilesField
from transcription.errors import TextError
from transcription.languages.base import bare_words
from transcription.lm.articles import read_lines

# About ten times what is said in twelve hours.
LARGEST = 10**7


class ReferencesForm(forms.Form):
    uploads = ManyFilesField(
        label="Files",
        help_text="Plain text, named as its recording is: evening.txt for evening.mp3.",
    )

    def __init__(self, *args: Any, collection: Collection) -> None:
        super().__init__(*args)
        self.collection = collection

    def clean_uploads(self) -> dict[Recording, str]:
        try:
            return {
                self._recording(file.name): _text(file) for file in self.cleaned_data["uploads"]
            }
        except TextError as error:
            raise forms.ValidationError(f"{error} Nothing was saved.") from error

    @transaction.atomic
    def save(self) -> None:
        for recording, text in self.cleaned_data["uploads"].items():
            Reference.objects.update_or_create(recording=recording, defaults={"text": text})

    def _recording(self, name: str) -> Recording:
        path = PurePath(name)
        if path.suffix.lower() != ".txt":
            raise TextError(f"{name} is not a .txt file.")
        found = self.collection.recordings.filter(title__iexact=path.stem)[:2]
        if len(found) != 1:
            how_many = "More than one" if found else "No"
            raise TextError(f"{how_many} recording in this collection is called {path.stem}.")
        return found[0]


def _text(file: Any) -> str:
    text = "".join(read_lines(Path(file.temporary_file_path()), file.name, LARGEST))
    if not bare_words(text):
        raise TextError(f"{file.name} holds no words.")
    return text
