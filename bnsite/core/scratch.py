"""Each process's folder for temporary files. It holds a lock on it for as long as it lives."""

import atexit
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

PREFIX = "process-"


def claim_scratch_folder(root: Path) -> Path:
    folder = root / f"{PREFIX}{secrets.token_hex(8)}"
    lock = FileLock(folder.with_suffix(".lock"), thread_local=False)
    try:
        lock.acquire()
        atexit.register(_give_up, folder, lock)
        folder.mkdir()
    except OSError:
        # On a full disk, the commands that tell of it and make room must still start.
        return root
    return folder


def abandoned_folders(root: Path) -> Iterator[Path]:
    """Yield each folder whose process has died, and then delete it."""
    for folder in root.glob(f"{PREFIX}*/"):
        lock = FileLock(folder.with_suffix(".lock"))
        try:
            lock.acquire(0)
        except Timeout, PermissionError:
            continue
        yield folder
        _give_up(folder, lock)


def _give_up(folder: Path, lock: FileLock) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    Path(lock.lock_file).unlink(missing_ok=True)
    lock.release()
