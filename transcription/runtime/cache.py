"""The user's cache folder: whatever is slow to make and safe to delete."""

import hashlib
import json
import logging
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import platformdirs

log = logging.getLogger(__name__)

# Raise when the layout or meaning of anything cached changes.
LAYOUT = 1
# In each built folder, the size of every file that was built.
SIZES = "sizes.json"


def cache_root() -> Path:
    return Path(os.environ.get("BNSITE_CACHE") or platformdirs.user_cache_dir("bnsite"))


def cache_path(kind: str, *key: object) -> Path:
    digest = hashlib.sha256(repr((LAYOUT, key)).encode()).hexdigest()[:24]
    return cache_root() / kind / digest


def built_once(folder: Path, build: Callable[[Path], object]) -> Path:
    """Return `folder`, filled by `build` if it is not there or is damaged.

    It appears whole or not at all.
    """
    if is_whole(folder):
        return folder
    from filelock import FileLock

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not is_whole(folder):
            if folder.exists():
                log.warning("%s is damaged, and is being made again.", folder)
            draft = folder.with_suffix(".draft")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            build(draft)
            _record_sizes(draft, "**/*")
            discard(folder)
            draft.rename(folder)
    return folder


def discard(folder: Path) -> None:
    """Delete a built folder, so that no kill can leave a part of it under its name."""
    if folder.is_symlink():
        folder.unlink()
    elif folder.exists():
        shutil.rmtree(old := folder.with_suffix(".old"), ignore_errors=True)
        shutil.rmtree(folder.rename(old))


def is_whole(folder: Path) -> bool:
    try:
        if folder.exists() and not (folder / SIZES).exists():
            _adopt(folder)
            return True
        sizes = json.loads((folder / SIZES).read_text())
        return all((folder / name).stat().st_size == size for name, size in sizes.items())
    except FileNotFoundError, ValueError:
        return False


def _adopt(folder: Path) -> None:
    """Record the sizes that an earlier version did not. Raises ValueError for damage that shows."""
    for path in folder.glob("*.json"):
        json.loads(path.read_bytes())
    # The cache may be read-only. The folders inside this one are built, and checked, apart.
    with suppress(OSError):
        _record_sizes(folder, "*")


def _record_sizes(folder: Path, pattern: str) -> None:
    files = (path for path in folder.glob(pattern) if path.is_file() and path.suffix != ".lock")
    sizes = {path.relative_to(folder).as_posix(): path.stat().st_size for path in files}
    sizes.pop(SIZES, None)
    (folder / SIZES).write_text(json.dumps(sizes))
