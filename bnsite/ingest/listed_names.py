"""Which file a spreadsheet's row names. The answer is the same whichever of them came first."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from bnsite.archive.file_matching import loose, tails
from bnsite.ingest.caption_names import untagged, without_suffix

# From the closest match: as it is written, with other gaps, with another suffix, and by a title.
EXACT, LOOSE, STEM, TITLE = range(4)
_SUFFIX = re.compile(r"\.[a-z][a-z0-9]{2,3}$", re.IGNORECASE)
# What may be a suffix or a language, unlike the 04 of 2024.03.04.
_ENDING = re.compile(r"\d?[a-z][a-z0-9 ]{0,11}|\d{3}")


class Found[File](NamedTuple):
    distance: int
    files: list[File]


class FileIndex[File]:
    """A row may leave out the suffix, and either path may start further up than the other."""

    def __init__(self) -> None:
        self._whole: dict[tuple[int, str], list[File]] = defaultdict(list)
        self._ends: dict[tuple[int, str], list[File]] = defaultdict(list)

    def add(self, file: File, name: str, *titles: str) -> None:
        ways = [(TITLE, title) for title in titles]
        for own in {name, untagged(name)}:
            bare = without_suffix(own)
            ways += [(EXACT, own), (EXACT, bare), (LOOSE, own), (LOOSE, bare), (STEM, bare)]
        for distance, way in ways:
            for n, key in enumerate(_keys(distance, way)):
                (self._ends if n else self._whole)[key].append(file)

    def find(self, listed: str) -> Found[File] | None:
        """Return the files that fit a row's name most closely."""
        bare = _SUFFIX.sub("", untagged(listed))
        ways = (EXACT, listed), (LOOSE, listed), (STEM, bare), (TITLE, listed), (TITLE, bare)
        for distance, way in ways:
            keys = list(_keys(distance, way))
            files = [file for key in keys for file in self._whole.get(key, ())]
            files += [file for key in keys[:1] for file in self._ends.get(key, ())]
            if files:
                return Found(distance, list(dict.fromkeys(files)))
        return None


def lookup_key(name: str) -> str:
    """Return what a row's name and its file's have in common, for the database to look up."""
    parts = loose("".join(tails(name)[-1:])).split(".")
    while len(parts) > 1 and _ENDING.fullmatch(parts[-1]):
        parts.pop()
    return ".".join(parts)[:255]


def _keys(distance: int, name: str) -> Iterator[tuple[int, str]]:
    return ((distance, tail if distance == EXACT else loose(tail)) for tail in tails(name))
