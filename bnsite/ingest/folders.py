"""The files in some folders, now or as they come."""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from bnsite.archive.models import Collection
from bnsite.ingest.details import printable
from bnsite.ingest.files import Offer, is_clutter

LONGEST_NAP = 5


def offers_in(paths: Iterable[Path]) -> Iterator[Offer]:
    """Each is named from the folder that was given, whose own name may hold part of a date."""
    for path in paths:
        if not path.is_dir():
            yield from _offer(path, path.name)
            continue
        for folder, inner, names in os.walk(path):
            inner.sort()
            for file in (Path(folder, name) for name in sorted(names)):
                relative = file.relative_to(path).as_posix()
                # A link could lead to any file on the server.
                if not is_clutter(relative) and file.is_file() and not file.is_symlink():
                    yield from _offer(file, f"{path.resolve().name}/{relative}".lstrip("/"))


def watch(collection: Collection, paths: list[Path], settle: float) -> Iterator[list[Offer]]:
    """Yield, for ever, the new files that have stayed the same for `settle` seconds."""
    taken = set(collection.uploads.exclude(stamp="").values_list("name", "stamp"))
    since: dict[Offer, float] = {}
    while True:
        now = time.monotonic()
        fresh = (
            offer for offer in offers_in(paths) if (printable(offer.name), offer.stamp) not in taken
        )
        since = {offer: since.get(offer, now) for offer in fresh}
        if ready := [
            offer for offer, first in since.items() if now > first and now - first >= settle
        ]:
            yield ready
            taken.update((printable(offer.name), offer.stamp) for offer in ready)
        time.sleep(min(max(settle / 2, 0.1), LONGEST_NAP))


def _offer(path: Path, name: str) -> Iterator[Offer]:
    with suppress(FileNotFoundError):
        status = path.stat()
        yield Offer(name, path, f"{status.st_size} {status.st_mtime_ns}")
