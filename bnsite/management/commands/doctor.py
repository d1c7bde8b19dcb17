from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from bnsite.management.base import SiteCommand
from bnsite.upkeep.checks import CHECKS, originals


class Command(SiteCommand):
    help = "Check the installation, and say how to mend what is wrong."
    migrates = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--checksums", action="store_true", help="read every original through")

    def handle(self, *, checksums: bool, **options: Any) -> None:
        found: dict[str, str | None] = {}
        for name, (check, remedy, reads_tables) in CHECKS.items():
            if reads_tables and found["Tables"] != "up to date":
                continue
            try:
                found[name] = originals(checksums) if check is originals else check()
                self.stdout.write(f"ok    {name}: {found[name]}")
            except Exception as error:  # Each driver raises its own.
                found[name] = None
                cause = (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
                self.stdout.write(f"FAIL  {name}: {cause}. {remedy}")
        if failed := [name for name, result in found.items() if result is None]:
            raise CommandError(f"Something is wrong with: {', '.join(failed)}.")
