"""Read the files that are offered, and those in zips, without touching the database."""

import shutil
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from django.conf import settings

from bnsite.core.storage import check_room, scratch_file
from bnsite.ingest import sheets
from bnsite.ingest.batches import FEW, STORY_SUFFIXES, Batch, in_order, suffix_of
from bnsite.ingest.caption_names import is_captions, language_tag
from bnsite.ingest.captions import script_in
from bnsite.ingest.details import own_details, printable
from bnsite.ingest.models import Sheet
from bnsite.ingest.recordings import Media, read_media
from transcription.errors import InputError
from transcription.formats.scripts import Script

MOST_ZIPPED = 10_000
# A zip that unpacks to less than this is let through, however well it packed.
SAFE_UNPACKED_SIZE = 200 * 10**6


@dataclass(frozen=True)
class IncomingFile:
    name: str
    path: Path
    stamp: str = ""
    # Of captions: the name of the recording that is sent with them.
    comes_with: str = ""


@dataclass(frozen=True)
class Stories:
    path: Path


@dataclass(frozen=True)
class Offer:
    batch: Batch
    file: IncomingFile
    size: int
    # None for a zip, whose files have gone before.
    content: Media | Script | Sheet | Stories | InputError | None
    is_zipped: bool = False


def read_files(batch: Batch, files: Sequence[IncomingFile]) -> Iterator[Offer]:
    """Yield what each file holds. One from a zip is on the disk until the next is asked for."""
    names = [label(file.name) for file in files]
    for n, partner in in_order(names):
        file = replace(files[n], name=names[n], comes_with=partner or files[n].comes_with)
        if suffix_of(file.name) != ".zip":
            yield _read(batch, file)
            continue
        try:
            size = _size(file.path)
            yield from _unzipped(batch, file.path)
            yield Offer(batch, file, size, None)
        except InputError as error:
            yield Offer(batch, file, 0, error)


def names_in(file: IncomingFile) -> list[str]:
    """Return a file's name or, of a zip that can be read, the names in it."""
    if suffix_of(file.name) != ".zip" or not zipfile.is_zipfile(file.path):
        return [label(file.name)]
    try:
        with _opened(file.path) as archive:
            return [_name_of(member) for member in archive.infolist()]
    except InputError:
        return []


def label(name: str) -> str:
    return printable(name)[-1000:]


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


def _read(batch: Batch, file: IncomingFile) -> Offer:
    name, path, size = file.name, file.path, 0
    content: Media | Script | Sheet | Stories | InputError
    try:
        size = _size(path)
        if suffix_of(name) in sheets.SUFFIXES:
            content = Sheet(name=name, rows=sheets.read_sheet(path, name))
        elif suffix_of(name) in STORY_SUFFIXES:
            content = Stories(path)
        elif is_captions(name):
            content = script_in(path, name, batch.collection.language or language_tag(name))
        else:
            content = read_media(name, path, own_details(name, path, batch.rules))
    except InputError as error:
        content = error
    return Offer(batch, file, size, content)


def _opened(path: Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(path)
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise InputError("the zip is damaged or cut short") from error


def _name_of(member: zipfile.ZipInfo) -> str:
    return label(member.filename.replace("\\", "/"))


def _unzipped(batch: Batch, path: Path) -> Iterator[Offer]:
    with _opened(path) as archive:
        members = [m for m in archive.infolist() if not m.is_dir() and not is_clutter(_name_of(m))]
        if not 0 < len(members) <= MOST_ZIPPED:
            raise InputError(f"a zip must hold from 1 to {MOST_ZIPPED:,} files")
        # Python's reader stops at the size that a member states.
        if sum(m.file_size for m in members) > max(
            SAFE_UNPACKED_SIZE, settings.ZIP_EXPANSION * path.stat().st_size
        ):
            raise InputError(
                f"the zip unpacks to more than {settings.ZIP_EXPANSION:g} times its size, "
                f"which is the limit"
            )
        batch = replace(batch, is_backfill=batch.is_backfill or len(members) > FEW)
        for n, partner in in_order([_name_of(member) for member in members]):
            # Its name is never part of a path.
            with scratch_file() as scratch:
                file = IncomingFile(_name_of(members[n]), scratch, comes_with=partner)
                fault = _extract(archive, members[n], scratch)
                offer = Offer(batch, file, 0, fault) if fault else _read(batch, file)
                yield replace(offer, is_zipped=True)


def _extract(archive: zipfile.ZipFile, member: zipfile.ZipInfo, path: Path) -> InputError | None:
    try:
        check_size(member.file_size)
        check_room(path.parent, member.file_size)
        # The others unpack without bound before their stated size is looked at.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise NotImplementedError
        with archive.open(member) as packed, path.open("wb") as file:
            shutil.copyfileobj(packed, file, 2**20)
    except InputError as error:
        return InputError(f"in the zip, {error}")
    except zipfile.BadZipFile, RuntimeError, EOFError, ValueError, zlib.error:
        return InputError(
            "in the zip, it is damaged, locked with a password, or packed other than by Deflate"
        )
    return None
