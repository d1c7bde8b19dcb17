"""Trained models live in storage. A worker unpacks each one into a scratch folder once."""

import shutil
import tarfile
import tempfile
from functools import lru_cache
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.db import transaction

from bnsite.archive.models import Collection
from bnsite.language_models.models import TrainedModel
from transcription.languages import get_language
from transcription.lm.builtin import builtin_model
from transcription.lm.model import LanguageModel
from transcription.lm.report import describe
from transcription.runtime.cache import built_once


def trained_model(collection: Collection | None, language: str) -> LanguageModel | None:
    row = TrainedModel.objects.filter(collection=collection, language=language).first()
    return _opened(built_once(_scratch(row), lambda draft: _unpack(row, draft))) if row else None


def generic_model(language: str) -> LanguageModel | None:
    return trained_model(None, language) or builtin_model(get_language(language))


def store_model(folder: Path, collection: Collection | None, language: str, inputs: str) -> None:
    model = LanguageModel(folder)
    row = TrainedModel(collection=collection, language=language, facts=model.facts, inputs=inputs)
    row.report = describe(model, generic_model(language) if collection else None)
    with tempfile.TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as scratch:
        archive = Path(shutil.make_archive(f"{scratch}/model", "tar", folder))
        with archive.open("rb") as file:
            row.file.save(archive.name, File(file), save=False)
    with transaction.atomic():
        TrainedModel.objects.filter(collection=collection, language=language).delete()
        row.save()


def refresh_reports(language: str) -> None:
    """Describe a language's domain models again, against its present generic model."""
    for row in TrainedModel.objects.filter(language=language).exclude(collection=None):
        if model := trained_model(row.collection, language):
            report = describe(model, generic_model(language))
            TrainedModel.objects.filter(pk=row.pk).update(report=report)


def sweep_scratch() -> None:
    """Remove the unpacked copies of models that are gone, since they hold the text too."""
    wanted = {_scratch(row).name for row in TrainedModel.objects.only("file")}
    for folder in Path(settings.UNPACKED_MODELS).glob("*/"):
        if folder.stem not in wanted:
            shutil.rmtree(folder, ignore_errors=True)
            folder.with_suffix(".lock").unlink(missing_ok=True)


def _scratch(row: TrainedModel) -> Path:
    return Path(settings.UNPACKED_MODELS) / Path(row.file.name).stem


def _unpack(row: TrainedModel, folder: Path) -> None:
    with row.file.open("rb") as file, tarfile.open(fileobj=file) as archive:
        archive.extractall(folder, filter="data")


@lru_cache(maxsize=4)
def _opened(folder: Path) -> LanguageModel:
    return LanguageModel(folder)
