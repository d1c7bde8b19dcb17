"""Copy a running archive into a folder. A later backup to it copies only the files that are new.

manifest.json   names the snapshot, its migrations, and every file's SHA-256
snapshot-TIME/  the tables and the search index
media/          the originals and every other stored file, under their names in storage
"""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from django.apps import apps
from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone
from filelock import FileLock
from tqdm import tqdm

from bnsite.archive.models import Recording
from bnsite.core.loose_files import file_fields
from bnsite.core.storage import checksum_of, open_stored
from bnsite.search import index
from bnsite.upkeep import tables

FORMAT = 1
MANIFEST, LOCK = "manifest.json", "backup.lock"
TRIES = 3


class BackupError(Exception):
    """The message is for the user."""


def back_up(folder: Path) -> tuple[int, list[str]]:
    """Return how many files it holds, and what is wrong with any that could not be vouched for."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if any(folder.iterdir()) and not (folder / LOCK).exists() and not (folder / MANIFEST).exists():
        raise BackupError(f"{folder} holds other files. Name a new folder, or an earlier backup.")
    with FileLock(folder / LOCK):
        known = read_manifest(folder)["files"] if (folder / MANIFEST).exists() else {}
        # A file can be replaced between the snapshot and its copying.
        for _ in range(TRIES):
            manifest, wanted = _snapshot(folder)
            faults = _copy_media(folder, wanted, known)
            if not faults or wanted.keys() <= dict(_stored_files()).keys():
                break
        own = (path for path in (folder / manifest["snapshot"]).rglob("*") if path.is_file())
        files = {path.relative_to(folder).as_posix(): checksum_at(path) for path in own}
        files |= {key: known[key] for name in wanted if (key := f"media/{name}") in known}
        # The earlier backup stays whole until this one is.
        (draft := folder / "manifest.draft").write_text(
            json.dumps(manifest | {"files": files}, indent=0)
        )
        if hasattr(os, "sync"):
            os.sync()
        draft.replace(folder / MANIFEST)
        _remove_others(folder, manifest["snapshot"], files)
    (folder / LOCK).touch()
    return len(wanted), faults


def read_manifest(folder: Path) -> dict[str, Any]:
    try:
        manifest = json.loads((folder / MANIFEST).read_text())
        if manifest["format"] > FORMAT:
            raise BackupError("This backup was made by a later version of bnsite.")
        return {key: manifest[key] for key in ("snapshot", "migrations", "files")}
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise BackupError(
            f"{folder} has no {MANIFEST} that can be read, so it is not a finished backup."
        ) from error


def checksum_at(path: Path) -> str:
    with path.open("rb") as file:
        return checksum_of(file)


def _snapshot(folder: Path) -> tuple[dict[str, Any], dict[str, str]]:
    name = f"snapshot-{timezone.now():%Y%m%dT%H%M%S.%fZ}"
    (folder / name / "tables").mkdir(parents=True)
    # A rebuilt index can order equal stories otherwise. This one is copied first, so it is never
    # ahead of the tables, and catches up from their log.
    if index.is_built():
        while index.scrub():
            pass
        with index.writer_lock():
            shutil.copytree(
                index.folder(),
                folder / name / "index" / index.folder().name,
                ignore=shutil.ignore_patterns("*.lock"),
            )
    with tables.snapshot():
        for model in tables.models_in(apps):
            tables.dump(model, tables.file_of(model, folder / name / "tables"))
        wanted = dict(_stored_files())
    leaves = MigrationLoader(connection).graph.leaf_nodes()
    return {"format": FORMAT, "snapshot": name, "migrations": leaves}, wanted


def _stored_files() -> Iterator[tuple[str, str]]:
    """Each one's name, and its checksum where the archive knows it."""
    kept = tables.models_in(apps)
    for model, field in file_fields():
        names = model._base_manager.values_list(field, flat=True) if model in kept else ()
        yield from ((name, "") for name in names if name)
    yield from Recording.everything.exclude(original="").values_list("original", "checksum")


def _copy_media(folder: Path, wanted: dict[str, str], known: dict[str, str]) -> list[str]:
    """Add each copy's checksum to `known`. A stored file never changes, so a good copy stays."""
    faults = []
    for name, expected in tqdm(wanted.items(), "Copying", unit="file", leave=False, disable=None):
        key, target = f"media/{name}", folder / "media" / name
        if target.exists() and key in known and checksum_at(target) == (expected or known[key]):
            known[key] = expected or known[key]
        elif not default_storage.exists(name):
            known.pop(key, None)
            faults.append(f"{name} is missing from the archive's storage.")
        else:
            with open_stored(default_storage, name) as source:
                known[key] = _copy(source, target)
            if expected and known[key] != expected:
                faults.append(f"{name} has changed in the archive's storage since it was imported.")
    return faults


def _copy(source: IO[bytes], target: Path) -> str:
    digest, draft = hashlib.sha256(), target.with_name(f"{target.name}.draft")
    target.parent.mkdir(parents=True, exist_ok=True)
    with draft.open("wb") as file:
        while block := source.read(2**20):
            digest.update(block)
            file.write(block)
    draft.replace(target)
    return digest.hexdigest()


def _remove_others(folder: Path, snapshot: str, files: dict[str, str]) -> None:
    for old in folder.glob("snapshot-*"):
        if old.name != snapshot:
            shutil.rmtree(old)
    for path in (folder / "media").rglob("*"):
        if path.is_file() and path.relative_to(folder).as_posix() not in files:
            path.unlink()
