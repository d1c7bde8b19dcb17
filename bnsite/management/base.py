"""What the commands that use the database share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from bnsite.archive.models import Collection
from bnsite.storage import FULL_DISK, is_full_disk
from transcription.errors import TranscriptionError


class SiteCommand(BaseCommand):
    """Works on a new data folder, and shows a user's mistake without a traceback."""

    requires_system_checks: list[str] = []
    migrates = True

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            if self.migrates:
                migrate()
            return super().execute(*args, **options)
        except TranscriptionError as error:
            raise CommandError(error) from error
        except (OSError, OperationalError) as error:
            if is_full_disk(error):
                raise CommandError(FULL_DISK) from error
            raise CommandError(f"{str(error).strip()}\n`bnsite doctor` may tell more.") from error


def migrate() -> None:
    """One process at a time, since a newsroom's machines may all start together."""
    with FileLock(settings.DATA / "migration.lock"), _database_lock():
        if is_behind():
            call_command("migrate", verbosity=0)


def is_behind() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


@contextmanager
def _database_lock() -> Iterator[None]:
    if connection.vendor != "postgresql":
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(hashtext('bnsite migrations'))")
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock_all()")


def find_collection(name: str) -> Collection | None:
    named = Collection.objects.filter
    return named(name=name.strip()).first() or named(name__iexact=name.strip()).first()


def collection_named(name: str) -> Collection:
    if collection := find_collection(name):
        return collection
    names = ", ".join(Collection.objects.values_list("name", flat=True)[:20]) or "none yet"
    raise CommandError(f"No collection is called “{name}”. There are: {names}.")
