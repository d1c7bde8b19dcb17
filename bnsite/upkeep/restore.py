"""Fill an empty archive from a backup, whichever database and storage either of them has."""

import shutil
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from tqdm import tqdm

from bnsite.core.storage import checksum_of, open_stored
from bnsite.jobs import queue
from bnsite.search import index
from bnsite.upkeep import tables
from bnsite.upkeep.backup import BackupError, checksum_at, read_manifest
from bnsite.upkeep.schema import migrate

MOST_NAMED = 5


def verify(folder: Path) -> int:
    """Return the number of files. Raises BackupError."""
    files = read_manifest(folder)["files"]

    def is_sound(name: str) -> bool:
        path = (folder / name).resolve()
        return (
            path.is_relative_to(folder.resolve())
            and path.is_file()
            and checksum_at(path) == files[name]
        )

    if bad := [
        name
        for name in tqdm(files, "Checking", unit="file", leave=False, disable=None)
        if not is_sound(name)
    ]:
        raise BackupError(
            f"{len(bad):,} of the backup's files are missing or damaged, such as "
            f"{', '.join(bad[:MOST_NAMED])}."
        )
    return len(files)


def restore(folder: Path) -> None:
    """Fill this archive from a backup. Nothing is written until every checksum is verified."""
    manifest, executor = read_manifest(folder), MigrationExecutor(connection)
    _check_empty()
    verify(folder)
    # The tables are read as they were when it was made, and then migrated like any others.
    targets = [(app, name) for app, name in manifest["migrations"]]
    if not set(targets) <= executor.loader.graph.nodes.keys():
        raise BackupError("This backup was made by a later version of bnsite.")
    then = {step for target in targets for step in executor.loader.graph.forwards_plan(target)}
    if executor.loader.applied_migrations.keys() - then:
        raise BackupError(
            "This backup is from an earlier version. Restore it into a database that has "
            "no tables yet."
        )
    executor.migrate(targets)

    stored = [
        name.removeprefix("media/") for name in manifest["files"] if name.startswith("media/")
    ]
    for name in tqdm(stored, "Copying", unit="file", leave=False, disable=None):
        path = folder / "media" / name
        # The storage may be the one that the backup came from, or hold an interrupted restore.
        if not (
            default_storage.exists(name)
            and _stored_checksum(name) == manifest["files"][f"media/{name}"]
        ):
            default_storage.delete(name)
            with path.open("rb") as file:
                default_storage.save(name, File(file))
    snapshot = folder / manifest["snapshot"]
    shutil.rmtree(settings.INDEX_ROOT, ignore_errors=True)
    if (snapshot / "index").exists():
        shutil.copytree(snapshot / "index", settings.INDEX_ROOT)
    tables.load(tables.models_in(executor.loader.project_state(targets).apps), snapshot / "tables")
    migrate()
    queue.release(queue.running())
    index.catch_up()


def _stored_checksum(name: str) -> str:
    with open_stored(default_storage, name) as file:
        return checksum_of(file)


def _check_empty() -> None:
    with connection.cursor() as cursor:
        for table in {"auth_user", "archive_collection", "language_models_text"} & set(
            connection.introspection.table_names()
        ):
            cursor.execute(f"SELECT 1 FROM {table} LIMIT 1")
            if cursor.fetchone():
                raise BackupError(
                    "This archive is not empty. Restore into a new data folder or "
                    "database, before the site is started."
                )
