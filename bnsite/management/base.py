"""What the commands that use the database share."""

from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from bnsite.archive.models import Collection
from transcription.errors import TranscriptionError


class SiteCommand(BaseCommand):
    """Works on a new data folder, and shows a user's mistake without a traceback."""

    requires_system_checks: list[str] = []

    def execute(self, *args: Any, **options: Any) -> Any:
        migrate()
        try:
            return super().execute(*args, **options)
        except TranscriptionError as error:
            raise CommandError(error) from error


def migrate() -> None:
    with FileLock(settings.DATA / "migration.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0)


def find_collection(name: str) -> Collection | None:
    named = Collection.objects.filter
    return named(name=name.strip()).first() or named(name__iexact=name.strip()).first()


def collection_named(name: str) -> Collection:
    if collection := find_collection(name):
        return collection
    names = ", ".join(Collection.objects.values_list("name", flat=True)[:20]) or "none yet"
    raise CommandError(f"No collection is called “{name}”. There are: {names}.")
