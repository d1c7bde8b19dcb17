"""Trained models live in storage. A worker unpacks each one into a scratch folder once."""

import logging
import shutil
import tarfile
import tempfile
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.db import transaction

from bnsite.archive.models import Collection
from bnsite.core.loose_files import release
from bnsite.jobs import queue
from bnsite.jobs.models import Job
from bnsite.language_models.models import TrainedModel
from transcription.languages import get_language
from transcription.lm.builtin import builtin_model
from transcription.lm.model import LanguageModel
from transcription.lm.report import describe
from transcription.runtime.cache import built_once

log = logging.getLogger(__name__)


class _DamagedError(Exception):
    """A model's stored file is cut short or missing."""


def trained_model(collection: Collection | None, language: str) -> LanguageModel | None:
    row = TrainedModel.objects.filter(collection=collection, language=language).first()
    if not row:
        return None
    try:
        return _opened(built_once(_scratch(row), lambda draft: _unpack(row, draft)))
    except _DamagedError:
        # Or it has just been replaced, and its file has gone with it.
        if TrainedModel.objects.filter(pk=row.pk).exists():
            log.warning("The language model for %s is damaged, and will be trained again.", row)
            drop_model(row)
        return trained_model(collection, language)


def generic_model(language: str) -> LanguageModel | None:
    return trained_model(None, language) or builtin_model(get_language(language))


def store_model(folder: Path, row: TrainedModel, on_saving: Callable[[], object]) -> None:
    """Put the model in this folder in the place of the last, unless `on_saving` raises."""
    model = LanguageModel(folder)
    row.facts = model.facts
    row.report = describe(model, generic_model(row.language) if row.collection else None)
    with tempfile.TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as scratch:
        archive = Path(shutil.make_archive(f"{scratch}/model", "tar", folder))
        with archive.open("rb") as file:
            row.file.save(archive.name, File(file), save=False)
    try:
        with transaction.atomic():
            on_saving()
            TrainedModel.objects.filter(collection=row.collection, language=row.language).delete()
            row.save()
    except BaseException:
        release(row.file.name)
        raise


@transaction.atomic
def drop_model(row: TrainedModel) -> None:
    """Delete a model, and have it trained again."""
    jobs = Job.objects.filter(
        kind=Job.Kind.TRAIN, collection=row.collection_id, language=row.language
    )
    # One that is running may have found it up to date.
    queue.release(jobs.filter(state=Job.State.RUNNING))
    jobs.update(basis="")
    TrainedModel.objects.filter(pk=row.pk).delete()


def refresh_reports(language: str) -> None:
    """Describe a language's domain models again, against its present generic model."""
    for row in TrainedModel.objects.filter(language=language).exclude(collection=None):
        if model := trained_model(row.collection, language):
            report = describe(model, generic_model(language))
            TrainedModel.objects.filter(pk=row.pk).update(report=report)


def sweep_scratch() -> None:
    """Remove the unpacked copies of models that are gone, since they hold the text too."""
    # Listed first, so that a model that is stored and unpacked meanwhile is not among them.
    folders = list(Path(settings.UNPACKED_MODELS).glob("*/"))
    wanted = {_scratch(row).name for row in TrainedModel.objects.only("file")}
    for folder in folders:
        if folder.stem not in wanted:
            shutil.rmtree(folder, ignore_errors=True)
            folder.with_suffix(".lock").unlink(missing_ok=True)


def _scratch(row: TrainedModel) -> Path:
    return Path(settings.UNPACKED_MODELS) / Path(row.file.name).stem


def _unpack(row: TrainedModel, folder: Path) -> None:
    try:
        with row.file.open("rb") as file, tarfile.open(fileobj=file) as archive:
            archive.extractall(folder, filter="data")
            # Python takes an archive that is cut between two members for a whole one.
            if file.size < archive.offset + 2 * tarfile.BLOCKSIZE:
                raise _DamagedError
    except (tarfile.ReadError, FileNotFoundError) as error:
        raise _DamagedError from error


@lru_cache(maxsize=4)
def _opened(folder: Path) -> LanguageModel:
    return LanguageModel(folder)
