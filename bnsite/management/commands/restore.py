from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from bnsite.archive.models import Recording
from bnsite.management.base import SiteCommand
from bnsite.upkeep.backup import BackupError
from bnsite.upkeep.restore import restore, verify


class Command(SiteCommand):
    help = "Fill an empty archive from a backup, after verifying its checksums."
    migrates = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder", type=Path)
        parser.add_argument("--check", action="store_true", help="only verify the backup")

    def handle(self, *, folder: Path, check: bool, **options: Any) -> None:
        try:
            if check:
                self.stdout.write(f"All {verify(folder):,} files match their checksums.")
            else:
                restore(folder)
                self.stdout.write(f"Restored {Recording.objects.count():,} recordings.")
        except BackupError as error:
            raise CommandError(error) from error
