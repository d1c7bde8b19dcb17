from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from bnsite.management.base import SiteCommand
from bnsite.upkeep.backup import BackupError, back_up


class Command(SiteCommand):
    help = "Copy the whole archive, originals included, to a folder. The site may keep running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "folder", type=Path, help="a new one, or an earlier backup to bring up to date"
        )

    def handle(self, *, folder: Path, **options: Any) -> None:
        try:
            count, faults = back_up(folder)
        except BackupError as error:
            raise CommandError(error) from error
        self.stdout.write(f"{folder} holds the database and {count:,} stored files.")
        if faults:
            raise CommandError("\n".join(faults))
