"""The index's folder: how far its files have got, and whether they are still whole."""

import json
import shutil
from dataclasses import asdict, dataclass, field
from pathlib import Path

STATE = "state.json"
# Of a segment's files, which never change, but which Tantivy deletes when it has merged them.
SEGMENT_SUFFIXES = (".term", ".idx", ".pos", ".store", ".fast", ".fieldnorm", ".del")


@dataclass(frozen=True)
class State:
    # The last logged change that has been applied. None until the index has been built.
    position: int | None = None
    # After a purge, the recordings with ids above this are still to be written again.
    scrubbed_to: int | None = None
    # Each file's name -> the fewest bytes that it can have.
    sizes: dict[str, int] = field(default_factory=dict)


def read_state(folder: Path) -> State:
    """Return the folder's state. One that is lost or damaged is that of an index not yet built."""
    try:
        return State(**json.loads((folder / STATE).read_text()))
    except FileNotFoundError, ValueError, TypeError:
        return State()


def save_state(folder: Path, position: int | None, scrubbed_to: int | None) -> None:
    # Tantivy rewrites its list of segments at any length. The vectors' files only ever grow.
    sizes = {"meta.json": 1} | {
        path.name: path.stat().st_size
        for path in folder.glob("[!.]*")
        if path.suffix not in (".json", ".lock", ".draft")
    }
    draft = folder / "state.draft"
    draft.write_text(json.dumps(asdict(State(position, scrubbed_to, sizes))))
    draft.replace(folder / STATE)


def is_cut_short(folder: Path) -> bool:
    """Ask before reading: the files are mapped, and a read past an end kills the process."""
    for name, size in read_state(folder).sizes.items():
        try:
            if (folder / name).stat().st_size < size:
                return True
        except FileNotFoundError:
            if not _is_superseded(folder, name):
                return True
    return False


def forget_position(folder: Path) -> None:
    (folder / STATE).unlink(missing_ok=True)


def clear(folder: Path) -> None:
    """Delete all but the locks. The state goes first, so that a kill leaves an unbuilt index."""
    forget_position(folder)
    for path in folder.iterdir():
        if path.suffix != ".lock":
            path.unlink()


def remove_other_versions(folder: Path) -> None:
    for other in folder.parent.glob("v*/"):
        if other != folder:
            shutil.rmtree(other)


def _is_superseded(folder: Path, name: str) -> bool:
    """Tell whether Tantivy has deleted a file itself, since the state was saved."""
    if not name.endswith(SEGMENT_SUFFIXES):
        return False
    # The marks of deleted documents are replaced at each change. Tantivy notices if they are lost.
    if name.endswith(".del"):
        return True
    segments = folder / "meta.json"
    return segments.exists() and Path(name).stem.encode() not in segments.read_bytes().replace(
        b"-", b""
    )
