"""Keep the stored files in step with the rows that name them, whenever a process is killed.

A file is noted as loose before it is written, and in the transaction that takes it from its row.
No other file is ever deleted unasked: the storage may be shared, or the database the wrong one.
"""

import logging
from collections.abc import Collection, Iterator
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.files.storage import default_storage
from django.db import models, transaction
from django.utils import timezone

from bnsite.core.models import LooseFile

log = logging.getLogger(__name__)

# Far longer than any file takes to store.
LONGEST_STORING = timedelta(days=1)
RETRY_AFTER = timedelta(minutes=1)
AT_ONCE = 500


def note_storing(name: str) -> None:
    process = Path(settings.FILE_UPLOAD_TEMP_DIR).name
    LooseFile.objects.create(name=name, due=timezone.now() + LONGEST_STORING, process=process)


def note_death(process: str) -> None:
    """What this process was storing will never get its row, if it has none yet."""
    LooseFile.objects.filter(process=process).update(due=timezone.now())


def release(name: str) -> None:
    """Delete a file once this transaction commits, unless a row names it then."""
    LooseFile.objects.create(name=name)
    transaction.on_commit(delete_loose_files, robust=True)


def release_files(instance: models.Model, **kwargs: Any) -> None:
    for field in instance._meta.fields:
        if isinstance(field, models.FileField) and (file := getattr(instance, field.name)):
            release(file.name)


def overdue() -> models.QuerySet[LooseFile]:
    """Return the files that were released, and that a kill or a fault has kept from going."""
    return LooseFile.objects.filter(process="")


def delete_loose_files() -> None:
    due = LooseFile.objects.filter(due__lte=timezone.now())
    while batch := dict(due.values_list("pk", "name")[:AT_ONCE]):
        # Two airings may share an original.
        unwanted = set(batch.values()) - _owned(list(batch.values()))
        stuck = {name for name in unwanted if not _delete(name)}
        own = LooseFile.objects.filter(pk__in=batch)
        own.exclude(name__in=stuck).delete()
        if stuck:
            own.update(due=timezone.now() + RETRY_AFTER, process="")


def delete_unless_owned(name: str) -> None:
    """Delete a file that has just been stored, if it got no row. This writes to no table."""
    if not _owned([name]):
        _delete(name)


def file_fields() -> Iterator[tuple[type[models.Model], str]]:
    for model in apps.get_models():
        for field in model._meta.fields:
            if isinstance(field, models.FileField):
                yield model, field.name


def _delete(name: str) -> bool:
    try:
        default_storage.delete(name)
    except Exception as error:  # Each storage raises its own.
        log.warning("%s could not be deleted, and will be tried again: %r", name, error)
        return False
    return True


def _owned(names: Collection[str]) -> set[str]:
    """Return those of these names that a row has."""
    owned: set[str] = set()
    for model, field in file_fields():
        rows = model._base_manager.filter(**{f"{field}__in": names})
        owned.update(rows.values_list(field, flat=True))
    return owned
