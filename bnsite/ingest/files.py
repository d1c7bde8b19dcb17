"""Take in any file: a recording, its captions, a zip of them, or a spreadsheet."""

import shutil
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any

from django.conf import settings

from bnsite.archive.models import Collection
from bnsite.core.storage import check_room, scratch_file
from bnsite.ingest.captions import ingest_captions, is_captions
from bnsite.ingest.details import MetadataRules, airings_of, printable
from bnsite.ingest.models import Sheet, Upload
from bnsite.ingest.recordings import ingest_recording
from bnsite.ingest.sheets import SUFFIXES, read_sheet
from bnsite.jobs.models import Job
from bnsite.jobs.queue import new_batch
from transcription.errors import InputError

# More files than this at once are a backfill.
FEW = 10
MOST_ZIPPED = 10_000
# A zip that unpacks to less than this is let through, however well it packed.
SAFE_UNPACKED_SIZE = 200 * 10**6
State = Upload.State


@dataclass(frozen=True)
class IncomingFile:
    name: str
    path: Path
    stamp: str = ""
    is_zipped: bool = False


@dataclass(frozen=True)
class Batch:
    collection: Collection
    rules: MetadataRules
    is_backfill: bool = False
    number: int = field(default_factory=new_batch)


def ingest_file(batch: Batch, incoming: IncomingFile) -> Iterator[Upload]:
    """Take in a file, and yield what became of it or of each in it. A full disk raises OSError."""
    name = printable(incoming.name)[-1000:]
    suffix = PurePosixPath(name).suffix.lower()
    outcome = Upload(
        collection=batch.collection, name=name, stamp=incoming.stamp, state=State.ADDED, size=0
    )
    try:
        outcome.size = outcome.received = _size(incoming.path)
        if suffix == ".zip" and not incoming.is_zipped:
            yield from _unzipped(batch, incoming)
            # Only a watched folder needs to know that it was seen.
            outcome.save()
            return
        if suffix in SUFFIXES:
            Sheet.objects.create(
                collection=batch.collection, name=name, rows=read_sheet(incoming.path, name)
            )
            outcome.message = "It waits on the Jobs page for an admin to look over and apply."
        else:
            _ingest_media(batch, name, incoming.path, outcome)
    except InputError as error:
        outcome.state, outcome.message = State.REFUSED, f"{str(error)[0].upper()}{str(error)[1:]}."
    # An earlier refusal of this name is made good, or said again.
    batch.collection.uploads.filter(state=State.REFUSED, name=name).delete()
    outcome.save()
    yield outcome


def is_clutter(name: str) -> bool:
    """Tell whether a file is one that operating systems leave, or is still being copied."""
    path = PurePosixPath(name)
    is_hidden = any(
        (part.startswith((".", "~$")) and part != "..") or part == "__MACOSX" for part in path.parts
    )
    is_partial = path.suffix.lower() in (".part", ".partial", ".crdownload", ".tmp", ".filepart")
    return is_hidden or is_partial or path.name.lower() in ("thumbs.db", "desktop.ini")


def check_size(size: int) -> None:
    if size > settings.LARGEST_UPLOAD:
        raise InputError(
            f"the file is larger than {settings.LARGEST_UPLOAD / 1e9:g} GB, which is the limit"
        )


def _size(path: Path) -> int:
    try:
        check_size(size := path.stat().st_size)
    except OSError as error:
        raise InputError(f"the file cannot be opened ({error.strerror})") from error
    return size


def _ingest_media(batch: Batch, name: str, path: Path, outcome: Upload) -> None:
    priority = Job.Priority.BACKFILL if batch.is_backfill else Job.Priority.NEW
    if is_captions(name):
        details = airings_of(batch.collection, name, None, batch.rules)[0]
        results = [ingest_captions(batch.collection, name, path, details, priority)]
    else:
        results = [
            ingest_recording(batch.collection, name, path, details, priority, batch.number)
            for details in airings_of(batch.collection, name, path, batch.rules)
        ]
    outcome.recording, _ = results[0]
    if not any(is_new for _, is_new in results):
        place = "in the bin" if outcome.recording.removed else "here"
        outcome.state, outcome.message = (
            State.DUPLICATE,
            f"It is {place} already, as “{outcome.recording}”.",
        )


def _unzipped(batch: Batch, incoming: IncomingFile) -> Iterator[Upload]:
    try:
        archive = zipfile.ZipFile(incoming.path)
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise InputError("the zip is damaged or cut short") from error
    with archive:
        members = [
            m
            for m in archive.infolist()
            if not m.is_dir() and not is_clutter(m.filename.replace("\\", "/"))
        ]
        if not 0 < len(members) <= MOST_ZIPPED:
            raise InputError(f"a zip must hold from 1 to {MOST_ZIPPED:,} files")
        # Python's reader stops at the size that a member states.
        if sum(m.file_size for m in members) > max(
            SAFE_UNPACKED_SIZE, settings.ZIP_EXPANSION * incoming.path.stat().st_size
        ):
            raise InputError(
                f"the zip unpacks to more than {settings.ZIP_EXPANSION:g} times its size, "
                f"which is the limit"
            )
        batch = replace(batch, is_backfill=batch.is_backfill or len(members) > FEW)
        for member in sorted(members, key=lambda one: is_captions(one.filename)):
            yield from _member(batch, archive, member)


def _member(batch: Batch, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[Upload]:
    name = printable(member.filename.replace("\\", "/"))[-1000:]
    # Its name is never part of a path.
    with scratch_file() as path:
        try:
            check_size(member.file_size)
            check_room(path.parent, member.file_size)
            # The others unpack without bound before their stated size is looked at.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise NotImplementedError
            with archive.open(member) as packed, path.open("wb") as file:
                shutil.copyfileobj(packed, file, 2**20)
        except (
            InputError,
            zipfile.BadZipFile,
            RuntimeError,
            EOFError,
            ValueError,
            zlib.error,
        ) as error:
            cause = (
                error
                if isinstance(error, InputError)
                else "it is damaged, locked with a password, or packed other than by Deflate"
            )
            yield batch.collection.uploads.create(
                name=name, size=0, state=State.REFUSED, message=f"In the zip, {cause}."
            )
        else:
            yield from ingest_file(batch, IncomingFile(name, path, is_zipped=True))


def ingest_posted(collection: Collection, files: list[Any]) -> list[Upload]:
    batch = Batch(collection, MetadataRules.of(collection), is_backfill=len(files) > FEW)
    incoming_files = (
        IncomingFile(file.name, Path(file.temporary_file_path()))
        for file in sorted(files, key=lambda one: is_captions(one.name))
    )
    return [outcome for incoming in incoming_files for outcome in ingest_file(batch, incoming)]
