from dataclasses import fields
from pathlib import Path
from typing import Any

from django import forms

from bnsite.accounts.roles import Person
from bnsite.archive.file_matching import RecordingNames
from bnsite.archive.models import Collection
from bnsite.core.forms import ManyFilesField
from bnsite.evaluation.boundary_scores import EVEN
from bnsite.evaluation.judgements import NamedFile, read_judged
from bnsite.evaluation.models import BoundaryList, Comparison, Draft, Output, Reference, TurnList
from bnsite.evaluation.plan import Plan, request_comparison, scored_recordings
from bnsite.evaluation.uploads import OUTPUT, SPEAKERS, draft_of
from segmentation.methods import METHODS
from segmentation.tolerance import read_tolerance
from transcription.errors import TextError
from transcription.recognisers.catalogue import COMPARED_MODELS
from transcription.scoring.normalisers import NORMALISERS
from transcription.systems.cross_model import COMBINATIONS
from transcription.systems.table import SYSTEMS

MOST_SYSTEMS = 24


class UploadForm(forms.Form):
    uploads = ManyFilesField(
        label="Files",
        help_text="Name each as its recording is: evening.txt for evening.mp3. STM, CTM, TRN, "
        "RTTM, manifests and CSV may name many recordings inside.",
    )
    content = forms.ChoiceField(
        required=False,
        label="They hold",
        choices=[
            ("words", "Words: text, captions, TRN, STM, CTM, manifest or Transcriber"),
            ("s", "Story boundaries as times: CSV, JSON or Transcriber"),
            ("w", "Story boundaries as word positions: CSV or JSON"),
            (SPEAKERS, "Speakers' turns: RTTM"),
        ],
    )
    purpose = forms.ChoiceField(
        required=False,
        label="They are",
        choices=[
            (Reference.Purpose.EVALUATION, "References, to compare systems on"),
            (Reference.Purpose.TUNING, "References, to tune the weights on"),
            (OUTPUT, "An outside system's output"),
        ],
    )
    system = forms.CharField(required=False, max_length=60, label="The outside system's name")

    def clean(self) -> None:
        name, is_output = (
            self.cleaned_data.get("system"),
            self.cleaned_data.get("purpose") == OUTPUT,
        )
        if is_output and (not name or name in (*METHODS, EVEN) or "|" in name):
            self.add_error("system", "Give the outside system a name of its own.")
        elif name and not is_output:
            self.add_error("purpose", "A system is named, so choose “An outside system's output”.")

    def save(self, collection: Collection) -> Draft:
        asked = self.cleaned_data
        files = [(file.name, Path(file.temporary_file_path())) for file in asked["uploads"]]
        purpose = asked["purpose"] or Reference.Purpose.EVALUATION
        return draft_of(collection, files, asked["content"] or "words", purpose, asked["system"])


def _checkboxes(label: str, **options: Any) -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        required=False, widget=forms.CheckboxSelectMultiple, label=label, **options
    )


class ComparisonForm(forms.Form):
    OWN = "own"

    title = forms.CharField(required=False, max_length=200)
    models = _checkboxes("Acoustic models", initial=[OWN])
    other_model = forms.CharField(
        required=False, max_length=500, label="Another model (a hub id, or a path on the server)"
    )
    systems = _checkboxes(
        "Systems",
        choices=[(n, f"{n}: {s.summary}") for n, s in SYSTEMS.items()],
        initial=["greedy", "trigram-oov"],
    )
    combinations = _checkboxes(
        "Combine the acoustic models",
        choices=[(n, f"{n}: {c.summary}") for n, c in COMBINATIONS.items()],
        help_text="Each is one more system, made of all the ticked models' words.",
    )
    outside = _checkboxes("Outside systems")
    segmenters = _checkboxes("Segmenters", choices=[(m, m) for m in METHODS], initial=list(METHODS))
    normaliser = forms.ChoiceField(
        required=False,
        choices=[("", "The language's own"), *((n, f"{n}: {s}") for n, s in NORMALISERS.items())],
    )
    tolerance = forms.CharField(
        required=False, initial="5s", help_text="For boundaries, as in 5s or 15w."
    )
    keywords = forms.CharField(
        required=False,
        max_length=50_000,
        widget=forms.Textarea({"rows": 2}),
        help_text="For weighted WER, one a line. Without any, the glossary's names.",
    )
    queries = forms.FileField(
        required=False,
        help_text='For retrieval. Lines of {"id": "1", "text": "ferry strike", "relevant": '
        '["evening", "morning@95"]}',
    )
    judgements = forms.FileField(
        required=False, help_text='TREC qrels, if the queries have no "relevant".'
    )
    with_tuning_set = forms.BooleanField(required=False, label="Score the tuning references too")

    def __init__(self, *args: Any, collection: Collection, user: Person) -> None:
        super().__init__(*args)
        self._collection, self._user = collection, user
        present = collection.recordings.all()
        outside = {
            name
            for model in (Output, BoundaryList, TurnList)
            for name in model.objects.filter(recording__in=present).values_list("system", flat=True)
            if name
        }
        own: dict[str, Any] = self.fields
        own["models"].choices = [
            (self.OWN, "The collection's own"),
            *((m, m) for m in COMPARED_MODELS),
        ]
        own["outside"].choices = [(name, name) for name in sorted(outside)]
        if not outside and not self.is_bound:
            del self.fields["outside"]
        # Loading a model runs its maker's code, and a path reads the server's disk.
        if not user.is_staff:
            del self.fields["other_model"]

    def clean_tolerance(self) -> str:
        try:
            return str(read_tolerance(self.cleaned_data["tolerance"] or "5s"))
        except ValueError as error:
            raise forms.ValidationError(f"{str(error).capitalize()}.") from error

    def clean(self) -> None:
        asked = self.cleaned_data
        if self.errors:
            return
        asked["models"] = [
            "" if m == self.OWN else m for m in (*asked["models"], asked.get("other_model")) if m
        ]
        asked["keywords"] = [
            line.strip() for line in asked["keywords"].splitlines() if line.strip()
        ]
        if asked["combinations"] and (len(set(asked["models"])) < 2 or not asked["systems"]):
            self.add_error("combinations", "Choose a system, and two or more models to combine.")
            return
        sources = len(asked["models"]) + len(asked["combinations"])
        count = sources * len(asked["systems"]) + len(asked["outside"])
        scored = scored_recordings(self._collection, asked["with_tuning_set"])
        has_work = count or scored.filter(turn_lists__system="").exists()
        if count > MOST_SYSTEMS or not (has_work or asked["segmenters"]):
            raise forms.ValidationError(
                f"Choose a model and a system, an outside system or a segmenter: up to "
                f"{MOST_SYSTEMS} systems in all."
            )
        if not has_work and not scored.filter(boundary_lists__system="").exists():
            raise forms.ValidationError(
                "No recording here has reference boundaries to score a segmenter on. Add some "
                "under References, or choose a system."
            )
        if not scored.exists():
            raise forms.ValidationError(
                "No recording here has a reference for evaluation. Add one under References."
            )
        queries, qrels = (
            NamedFile(Path(file.temporary_file_path()), file.name) if file else None
            for file in (asked["queries"], asked["judgements"])
        )
        if qrels and not queries:
            raise forms.ValidationError("Judgements need a file of queries.")
        try:
            asked["queries"] = (
                read_judged(queries, qrels, RecordingNames(self._collection)) if queries else []
            )
        except TextError as error:
            self.add_error("queries", str(error))

    def save(self) -> Comparison:
        plan = Plan(**{field.name: self.cleaned_data[field.name] for field in fields(Plan)})
        title = (
            self.cleaned_data["title"] or f"Comparison {self._collection.comparisons.count() + 1}"
        )
        return request_comparison(self._collection, title, plan, self._user.pk)
