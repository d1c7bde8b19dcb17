from collections import Counter
from pathlib import Path

from django import forms
from django.db import transaction

from bnsite.archive.models import Collection
from bnsite.core.forms import language_choices
from bnsite.topics.examples import read_examples
from bnsite.topics.models import Topics
from transcription.errors import TextError


class TopicsForm(forms.Form):
    examples = forms.FileField(
        help_text='Lines of {"text": "...", "topic": "..."}, or a CSV file with those two columns.'
    )
    language = forms.ChoiceField(choices=language_choices)

    def clean(self) -> None:
        if file := self.cleaned_data.get("examples"):
            try:
                self._counts = Counter(
                    read_examples(Path(file.temporary_file_path()), file.name)[1]
                )
            except TextError as error:
                self.add_error("examples", str(error))

    @transaction.atomic
    def save(self, collection: Collection) -> Topics:
        file, language = self.cleaned_data["examples"], self.cleaned_data["language"]
        collection.topics.filter(language=language).delete()
        return collection.topics.create(
            language=language,
            name=file.name,
            examples=file,
            counts=dict(self._counts.most_common()),
        )
