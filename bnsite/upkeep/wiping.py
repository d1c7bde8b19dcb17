"""Finish purges: take what was deleted out of the files that still hold it.

Each step goes by what is stored, so one that a kill interrupts is taken again.
"""

import logging
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.db.models import Max

from bnsite.core import loose_files, scratch
from bnsite.core.models import Purge
from bnsite.core.storage import check_room
from bnsite.language_models.store import sweep_scratch
from bnsite.search import index

log = logging.getLogger(__name__)

# Nothing can be saved while SQLite's file is written afresh, and a request waits only 30 s.
LARGEST_COMPACTED_IN_USE = 10**9
LOG_PATIENCE_MS = 200
WIPE_SECONDS, HOUR = 2, 3600


def wipers() -> list[Callable[[], None]]:
    """Return the chores that a site does every few seconds."""
    return [HostWiper(), loose_files.delete_loose_files, wipe_database]


def wipe_database(is_in_use: bool = True) -> None:
    """Take purged rows out of SQLite's file and its log. PostgreSQL's files are its own affair."""
    if not (pending := list(Purge.objects.filter(is_wiped=False).values_list("pk", flat=True))):
        return
    purges = Purge.objects.filter(is_wiped=False, pk__lte=max(pending))
    if connection.vendor != "sqlite":
        purges.update(is_wiped=True)
        return
    # Even with secure_delete, a row that was once moved can leave a copy in its old page.
    if purges.filter(is_compacted=False).exists() and _can_compact(is_in_use):
        log.info("Wiping what was deleted from the database's file.")
        with connection.cursor() as cursor:
            cursor.execute("VACUUM")
        purges.update(is_compacted=True)
    if _empty_log():
        purges.filter(is_compacted=True).update(is_wiped=True)


def unwiped() -> list[str]:
    """Return a sentence on each place that still holds something that was deleted."""
    places = []
    if count := loose_files.overdue().count():
        places.append(f"Stored files are still to be deleted: {count:,}.")
    if Purge.objects.filter(is_wiped=False, is_compacted=False).exists() and not _can_compact():
        places.append(
            "The database's file is wiped when the site next starts with twice its size free."
        )
    elif Purge.objects.filter(is_wiped=False).exists():
        places.append("The database's file is still to be wiped.")
    if index.is_built():
        index.catch_up(patience=0.5)
        if index.is_scrubbing():
            places.append("The search index's files are still being wiped.")
    return places


class HostWiper:
    """Clears this machine's data folder: at first, after each purge, and every hour."""

    def __init__(self) -> None:
        self._seen: object = None

    def __call__(self) -> None:
        now = Purge.objects.aggregate(Max("pk")), time.time() // HOUR
        if now != self._seen:
            wipe_host()
            self._seen = now


def wipe_host() -> None:
    """Delete what killed processes left, and the unpacked copies of models that are gone."""
    root = Path(settings.SCRATCH_ROOT)
    for folder in scratch.abandoned_folders(root):
        loose_files.note_death(folder.name)
    # Earlier versions kept their temporary files here, with nothing to say whose they were.
    for path in root.iterdir():
        with suppress(FileNotFoundError):
            is_old = time.time() - path.stat().st_mtime > HOUR
            if is_old and not path.name.startswith(scratch.PREFIX):
                shutil.rmtree(path) if path.is_dir() else path.unlink()
    sweep_scratch()
    # On a worker's machine, only an import can have built an index, and no site keeps it up.
    while index.is_built() and index.scrub(patience=0):
        time.sleep(1)


def _can_compact(is_in_use: bool = True) -> bool:
    if connection.vendor != "sqlite":
        return True
    with connection.cursor() as cursor:
        cursor.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        (size,) = cursor.fetchone()
    try:
        check_room(settings.DATA, 2 * size)
    except OSError:
        return False
    return not is_in_use or size <= LARGEST_COMPACTED_IN_USE


def _empty_log() -> bool:
    """Return False if a long read, such as a backup's, still needs the log."""
    with _impatiently(), connection.cursor() as cursor:
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        is_busy, *_ = cursor.fetchone()
    return not is_busy


@contextmanager
def _impatiently() -> Iterator[None]:
    # While a checkpoint waits for readers, every writer waits for it.
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA busy_timeout")
        (usual,) = cursor.fetchone()
        cursor.execute(f"PRAGMA busy_timeout={LOG_PATIENCE_MS}")
        try:
            yield
        finally:
            cursor.execute(f"PRAGMA busy_timeout={usual}")
