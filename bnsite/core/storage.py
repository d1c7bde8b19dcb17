"""Files that belong to database rows, in a folder or in S3."""

import errno
import hashlib
import os
import re
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import IO, Any, Literal, cast

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, Storage
from django.db import models
from django.db.models.fields.files import FieldFile
from django.db.models.signals import post_delete

from bnsite.core.loose_files import note_storing, release_files

FULL_DISK = "The server's disk is full. Make room, and try again."


class FolderStorage(FileSystemStorage):
    """A file is on the disk, whole, before a row names it. One that cannot be leaves nothing."""

    def _save(self, name: str, content: File) -> str:
        # An upload's temporary file is only renamed.
        check_room(
            Path(self.location), 0 if hasattr(content, "temporary_file_path") else content.size
        )
        try:
            name = super()._save(name, content)  # type: ignore[misc]
            with Path(self.path(name)).open("rb") as file:
                os.fsync(file.fileno())
        except BaseException:
            self.delete(name)
            raise
        return name


def check_room(folder: Path, size: int) -> None:
    """Raise OSError unless the folder's disk has room for `size` more bytes.

    Some is always left for the database, or nothing could be recorded, not even a failure.
    """
    folder.mkdir(parents=True, exist_ok=True)
    if shutil.disk_usage(folder).free - size < settings.DISK_RESERVE:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def is_full_disk(error: BaseException) -> bool:
    is_refused = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
    return is_refused or "disk is full" in str(error) or "No space left" in str(error)


@dataclass(frozen=True)
class Stored:
    """A row's file as a source of media. Each opening has a position of its own."""

    file: FieldFile

    def open(self, mode: Literal["rb"]) -> IO[bytes]:
        return open_stored(self.file.storage, str(self.file))


def open_stored(storage: Storage, name: str) -> IO[bytes]:
    if isinstance(storage, FileSystemStorage):
        return Path(storage.path(name)).open("rb")
    # The storage's own `open` would download all of a recording to play a moment of it.
    from smart_open import s3

    bucket: Any = storage
    key = f"{bucket.location}/{name}".lstrip("/")
    client = bucket.connection.meta.client
    return cast(IO[bytes], s3.open(bucket.bucket_name, key, "rb", client=client))


def checksum_of(file: IO[bytes]) -> str:
    return hashlib.file_digest(cast(Any, file), "sha256").hexdigest()


@contextmanager
def local_copy(file: FieldFile) -> Iterator[Path]:
    """Yield a path to a stored file. One in a bucket is copied to this machine meanwhile."""
    if isinstance(file.storage, FileSystemStorage):
        yield Path(file.path)
        return
    with scratch_file() as path:
        with Stored(file).open("rb") as stored, path.open("wb") as copy:
            shutil.copyfileobj(stored, copy)
        yield path


@contextmanager
def scratch_file() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as folder:
        yield Path(folder) / "scratch"


def stored_name(instance: models.Model, name: str) -> str:
    """Reserve a random name to store a file under. Only a plain suffix of its own is kept."""
    suffix = PurePath(name).suffix.lower()
    token = uuid.uuid4().hex
    plain = suffix if re.fullmatch(r"\.[a-z0-9]{1,5}", suffix) else ""
    stored = f"{instance._meta.model_name}/{token[:2]}/{token}{plain}"
    note_storing(stored)
    return stored


def owns_files[Row: models.Model](model: type[Row]) -> type[Row]:
    """Delete a row's files with it, once the deletion is certain."""
    post_delete.connect(release_files, model)
    return model
