import sys
from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from bnsite.management.base import SiteCommand
from bnsite.upkeep.checks import CHECKS, originals
from bnsite.upkeep.orphans import delete_orphans, find_orphans
from bnsite.upkeep.schema import is_behind


class Command(SiteCommand):
    help = "Check the installation, and say how to mend what is wrong."
    migrates = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--checksums", action="store_true", help="read every original through")
        parser.add_argument(
            "--delete-orphans",
            action="store_true",
            help="first delete, for good, the stored files that belong to nothing in this archive",
        )

    def handle(self, *, checksums: bool, **options: Any) -> None:
        if options["delete_orphans"]:
            self.stdout.write(f"Deleted {_delete_orphans():,} orphaned files.")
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


def _delete_orphans() -> int:
    if is_behind():
        raise CommandError("This database is new, or from an earlier version. Nothing was deleted.")
    names = find_orphans()
    question = f"Delete {len(names):,} files? This cannot be undone. Type yes to go on: "
    if names and sys.stdin.isatty() and input(question).strip().lower() != "yes":
        raise CommandError("Nothing was deleted.")
    delete_orphans(names)
    return len(names)
