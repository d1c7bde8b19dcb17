"""Each check returns what it found, or raises with what is wrong and how to mend it."""

import shutil
import time
from collections.abc import Callable

from django.conf import settings
from django.core import checks
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection

from bnsite.archive.models import Collection, Recording, Story
from bnsite.core.loose_files import overdue
from bnsite.core.storage import Stored, check_room, checksum_of
from bnsite.jobs import queue
from bnsite.jobs.broker import app
from bnsite.recognition.costs import costs_of
from bnsite.search import index
from bnsite.upkeep.orphans import find_orphans
from bnsite.upkeep.schema import is_behind
from bnsite.upkeep.wiping import unwiped

MOST_NAMED = 5


class FaultError(Exception):
    """The message says what is wrong, and how to mend it."""


def database() -> str:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return str(connection.display_name)


def schema() -> str:
    if is_behind():
        return "new, or from an earlier version; the next command brings it up to date"
    return "up to date"


def broker() -> str:
    with app.connection_for_write() as link:
        link.ensure_connection(max_retries=0, timeout=2)
        return str(link.transport.driver_name)


def disk() -> str:
    check_room(settings.DATA, 0)
    return f"{shutil.disk_usage(settings.DATA).free / 1e9:,.0f} GB free in {settings.DATA}"


def storage() -> str:
    name = default_storage.save(f"doctor-{time.time_ns()}", ContentFile(b"sound"))
    try:
        with default_storage.open(name) as file:
            if file.read() != b"sound":
                raise FaultError("A file came back changed.")
    finally:
        default_storage.delete(name)
    return settings.MEDIA_BUCKET or str(settings.MEDIA_ROOT)


def workers() -> str:
    count, waiting = queue.live_workers().count(), queue.waiting().count()
    if not count and queue.running().exists():
        return "none, but a command is doing the work"
    return f"{count} running, {waiting:,} jobs waiting" + (
        "" if count else "; `bnsite serve` or `bnsite worker` starts one"
    )


def search_index() -> str:
    if not index.is_built():
        return "none on this machine yet; the site builds it"
    # A story that is published meanwhile is in one count and not in the other.
    for _ in range(3):
        index.catch_up()
        indexed, stored = (
            index.searcher().num_docs,
            Story.objects.filter(recording__removed=None).count(),
        )
        if indexed == stored:
            return f"{stored:,} stories"
    raise FaultError(f"It has {indexed:,} stories, and the database {stored:,}.")


def originals(by_checksum: bool = False) -> str:
    recordings = Recording.everything.exclude(original="").only("title", "original", "checksum")
    if bad := [str(one) for one in recordings.iterator() if not _is_sound(one, by_checksum)]:
        raise FaultError(
            f"{len(bad):,} are missing or changed, such as {', '.join(bad[:MOST_NAMED])}."
        )
    return f"{recordings.count():,} {'match their checksums' if by_checksum else 'are there'}"


def orphans() -> str:
    if names := find_orphans():
        raise FaultError(
            f"{len(names):,} stored files belong to nothing in this archive, such as "
            f"{', '.join(names[:MOST_NAMED])}."
        )
    return "none"


def deletions() -> str:
    # Files go at once. The rest takes a running site a while.
    if overdue().exists():
        raise FaultError(" ".join(unwiped()))
    return " ".join(unwiped()) or "nothing is left to wipe"


def security() -> str:
    if not settings.PUBLIC_URL:
        return "plain HTTP; set BNSITE_URL before other machines can reach the site"
    if found := checks.run_checks(include_deployment_checks=True):
        raise FaultError(" ".join(one.msg for one in found))
    return f"served at {settings.PUBLIC_URL}"


def codecs() -> str:
    import av

    if missing := {"libopus", "libmp3lame", "libx264", "aac"} - av.codecs_available:
        raise FaultError(f"PyAV lacks {', '.join(sorted(missing))}.")
    return f"PyAV {av.__version__}"


def processor() -> str:
    from transcription.runtime import cuda
    from transcription.runtime.compiled import best_precision

    if cuda.has_cuda():
        return f"CUDA, in {str(cuda.cuda_precision()).removeprefix('torch.')}"
    why = f", since {cuda.cuda_fault()}" if cuda.has_driver() else ""
    return f"CPU, in {best_precision()}{why}"


def qualities() -> str:
    costs = costs_of(Collection(language="en"))
    return "; ".join(f"{cost.quality}: {cost}" for cost in costs)


def _is_sound(recording: Recording, by_checksum: bool) -> bool:
    if not default_storage.exists(str(recording.original)):
        return False
    if not (by_checksum and recording.checksum):
        return True
    with Stored(recording.original).open("rb") as file:
        return checksum_of(file) == recording.checksum


# Each check's name -> the check, what to do if it fails, and whether it reads the tables.
CHECKS: dict[str, tuple[Callable[[], str], str, bool]] = {
    "Disk": (disk, "Make room, or set BNSITE_DATA to a larger disk.", False),
    "Database": (database, "Check DATABASE_URL, and that the server is running.", False),
    "Tables": (schema, "Mend the database first.", False),
    "Broker": (broker, "Check REDIS_URL, and that Redis is running.", False),
    "Media": (storage, "Check BNSITE_MEDIA and, for S3, the AWS_ variables.", False),
    "Workers": (workers, "", True),
    "Index": (search_index, "Run `bnsite reindex`.", True),
    "Originals": (originals, "Copy them back from a backup's media folder.", True),
    "Orphaned files": (
        orphans,
        "If this is the right database, and no other archive shares the storage, run "
        "`bnsite doctor --delete-orphans`.",
        True,
    ),
    "Deletions": (deletions, "A running site deletes them, or its log says why it cannot.", True),
    "Security": (security, "See the deployment page.", False),
    "Codecs": (codecs, "Install PyAV's own wheel.", False),
    "Models run on": (processor, "Install the locked versions again.", False),
    "Time for English": (qualities, "", True),
}
