"""Files that are sent together, and the order in which they are taken."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from bnsite.archive.models import Collection
from bnsite.ingest import sheets
from bnsite.ingest.caption_names import fit, is_captions, without_suffix
from bnsite.ingest.details import MetadataRules
from bnsite.ingest.listed_names import FileIndex
from bnsite.jobs.models import Job
from bnsite.jobs.queue import new_batch

# More files than this at once are a backfill.
FEW = 10
STORY_SUFFIXES = {".jsonl", ".ndjson"}
NOT_MEDIA = {".zip", *sheets.SUFFIXES, *STORY_SUFFIXES}


@dataclass(frozen=True)
class Batch:
    collection: Collection
    rules: MetadataRules
    is_backfill: bool = False
    number: int = field(default_factory=new_batch)
    # No file is stored, since the transaction will be rolled back.
    is_dry_run: bool = False

    @property
    def priority(self) -> int:
        return Job.Priority.BACKFILL if self.is_backfill else Job.Priority.NEW


def suffix_of(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def in_order(names: Sequence[str]) -> list[tuple[int, str]]:
    """Return each file's number, with the name of its recording if it is captions that have one.

    Such captions go just before their recording, and wait for it. Other captions go last.
    """
    media = FileIndex[int]()
    for n, name in enumerate(names):
        if not is_captions(name) and suffix_of(name) not in NOT_MEDIA:
            media.add(n, name)
    partners = {
        n: partner
        for n, name in enumerate(names)
        if is_captions(name) and (partner := _partner(name, names, media)) is not None
    }

    def place(n: int) -> tuple[int, bool, bool, str]:
        if not is_captions(names[n]):
            return n, True, False, ""
        # A recording takes only one, and timed captions say more than a script.
        return partners.get(n, len(names)), False, suffix_of(names[n]) == ".txt", names[n]

    numbers = sorted(range(len(names)), key=place)
    return [(n, names[partners[n]] if n in partners else "") for n in numbers]


def _partner(captions: str, names: Sequence[str], media: FileIndex[int]) -> int | None:
    bare = without_suffix(captions)
    for way in (bare, without_suffix(bare)):
        found = media.find(way)
        if fitting := [n for n in (found.files if found else ()) if fit(captions, names[n])]:
            return fitting[0] if len(fitting) == 1 else None
    return None
