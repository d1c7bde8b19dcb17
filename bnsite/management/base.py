"""What the commands that use the database share."""

from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import OperationalError

from bnsite.archive.models import Collection
from bnsite.core.storage import FULL_DISK, is_full_disk
from bnsite.upkeep.schema import migrate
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


def find_collection(name: str) -> Collection | None:
    named = Collection.objects.filter
    return named(name=name.strip()).first() or named(name__iexact=name.strip()).first()


def collection_named(name: str) -> Collection:
    if collection := find_collection(name):
        return collection
    names = ", ".join(Collection.objects.values_list("name", flat=True)[:20]) or "none yet"
    raise CommandError(f"No collection is called “{name}”. There are: {names}.")
