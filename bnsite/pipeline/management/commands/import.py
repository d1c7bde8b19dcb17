from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from bnsite.archive.models import Collection
from bnsite.dates import ORDERS
from bnsite.management.base import SiteCommand, find_collection
from bnsite.pipeline.text_import import import_texts
from bnsite.pipeline.waiting import wait_until_searchable


class Command(SiteCommand):
    help = "Add JSON Lines of text to a collection, which is made if it is new."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("paths", nargs="+", type=Path, metavar="PATH")
        add("--collection", required=True, metavar="NAME")
        add("--dates", choices=ORDERS, help="how to read a date such as 01/02/2024")
        add("--wait", action="store_true", help="until it can be searched; needs no running site")

    def handle(self, *, paths: list[Path], wait: bool, **options: Any) -> None:
        name = options["collection"].strip()
        collection = find_collection(name) or Collection.objects.create(name=name)
        for path in paths:
            counts = import_texts(collection, path, options["dates"])
            self.stdout.write(f"{path}: {', '.join(f'{n:,} {how}' for how, n in counts.items())}.")
        if wait and (failures := wait_until_searchable(collection)):
            raise CommandError("\n".join(failures))
