from typing import Any

from bnsite.management.base import SiteCommand
from bnsite.search import index


class Command(SiteCommand):
    help = "Rebuild the search index from the database. The site may keep running."

    def handle(self, **options: Any) -> None:
        index.rebuild()
        self.stdout.write(f"Indexed {index.searcher().num_docs:,} stories.")
