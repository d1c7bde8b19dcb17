"""Files that belong to database rows."""

import re
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath
from typing import IO, Any, Literal, TypeVar

from django.conf import settings
from django.core.files.storage import FileSystemStorage
from django.db import models, transaction
from django.db.models.fields.files import FieldFile
from django.db.models.signals import post_delete

Row = TypeVar("Row", bound=models.Model)


@dataclass(frozen=True)
class Stored:
    """A row's file as a source of media. Each opening has a position of its own."""

    file: FieldFile

    def open(self, mode: Literal["rb"]) -> IO[bytes]:
        return self.file.storage.open(str(self.file), mode).file  # type: ignore[return-value]


@contextmanager
def local_copy(file: FieldFile) -> Iterator[Path]:
    """For a reader that needs a path."""
    if isinstance(file.storage, FileSystemStorage):
        yield Path(file.path)
        return
    with tempfile.NamedTemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR) as copy:
        with Stored(file).open("rb") as stored:
            shutil.copyfileobj(stored, copy)
        copy.flush()
        yield Path(copy.name)


def stored_name(instance: models.Model, name: str) -> str:
    """Nothing that a user typed becomes part of a path, except a plain suffix."""
    suffix = PurePath(name).suffix.lower()
    token = uuid.uuid4().hex
    plain = suffix if re.fullmatch(r"\.[a-z0-9]{1,5}", suffix) else ""
    return f"{instance._meta.model_name}/{token[:2]}/{token}{plain}"


def owns_files(model: type[Row]) -> type[Row]:
    """Delete a row's files with it, once the deletion is certain."""
    post_delete.connect(_delete_files, model)
    return model


def _delete_files(instance: models.Model, **kwargs: Any) -> None:
    for field in instance._meta.fields:
        if isinstance(field, models.FileField) and (file := getattr(instance, field.name)):
            transaction.on_commit(partial(file.storage.delete, file.name))
