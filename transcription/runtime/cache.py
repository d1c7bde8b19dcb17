"""The user's cache folder: whatever is slow to make and safe to delete."""

import hashlib
import os
import shutil
from collections.abc import Callable
from pathlib import Path

import platformdirs

# Raise when the layout or meaning of anything cached changes.
LAYOUT = 1


def cache_root() -> Path:
    return Path(os.environ.get("BNSITE_CACHE") or platformdirs.user_cache_dir("bnsite"))


def cache_path(kind: str, *key: object) -> Path:
    digest = hashlib.sha256(repr((LAYOUT, key)).encode()).hexdigest()[:24]
    return cache_root() / kind / digest


def built_once(folder: Path, build: Callable[[Path], object]) -> Path:
    """Return `folder`, filled by `build` if it is not there. It appears whole or not at all."""
    if folder.exists():
        return folder
    from filelock import FileLock

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            draft = folder.with_suffix(".draft")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            build(draft)
            draft.rename(folder)
    return folder
