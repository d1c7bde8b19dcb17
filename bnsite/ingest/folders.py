"""The files in some folders, now or as they come."""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from bnsite.archive.models import Collection
from bnsite.ingest.details import printable
from bnsite.ingest.erasure import forgotten
from bnsite.ingest.offers import IncomingFile, is_clutter

LONGEST_PAUSE = 5


def files_in(paths: Iterable[Path]) -> Iterator[IncomingFile]:
    """Yield these files, and those in these folders.

    Each is named from the folder that was given, whose own name may hold part of a date.
    """
    for path in paths:
        if not path.is_dir():
            yield from _if_present(path, path.name)
            continue
        for folder, inner, names in os.walk(path):
            inner.sort()
            for file in (Path(folder, name) for name in sorted(names)):
                relative = file.relative_to(path).as_posix()
                # A link could lead to any file on the server.
                if not is_clutter(relative) and file.is_file() and not file.is_symlink():
                    yield from _if_present(file, f"{path.resolve().name}/{relative}".lstrip("/"))


def watch(collection: Collection, paths: list[Path], settle: float) -> Iterator[list[IncomingFile]]:
    """Yield, for ever, the new files that have stayed the same for `settle` seconds."""
    taken = set(collection.uploads.exclude(stamp="").values_list("name", "stamp"))
    since: dict[IncomingFile, float] = {}
    while True:
        now = time.monotonic()
        fresh = (
            incoming
            for incoming in files_in(paths)
            if ((name := printable(incoming.name)), incoming.stamp) not in taken
            and (forgotten(name), incoming.stamp) not in taken
        )
        since = {incoming: since.get(incoming, now) for incoming in fresh}
        if ready := [
            incoming for incoming, first in since.items() if now > first and now - first >= settle
        ]:
            yield ready
            taken.update((printable(incoming.name), incoming.stamp) for incoming in ready)
        time.sleep(min(max(settle / 2, 0.1), LONGEST_PAUSE))


def _if_present(path: Path, name: str) -> Iterator[IncomingFile]:
    with suppress(FileNotFoundError):
        status = path.stat()
        yield IncomingFile(name, path, f"{status.st_size} {status.st_mtime_ns}")
