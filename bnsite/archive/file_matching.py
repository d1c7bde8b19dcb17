"""Find a collection's recordings by the names that other files give them."""

import re
import unicodedata
from collections import defaultdict
from typing import NamedTuple

from bnsite.archive.models import Collection
from transcription.scoring.pairing import stem_of


class NameMatch(NamedTuple):
    recording: int | None
    # Why there is none.
    fault: str = ""


class RecordingNames:
    def __init__(self, collection: Collection) -> None:
        self._exact: dict[str, set[int]] = defaultdict(set)
        self._loose: dict[str, set[int]] = defaultdict(set)
        # Of files' names without their suffixes. A title goes first, since it tells twins apart.
        self._stems: dict[str, set[int]] = defaultdict(set)
        self._paths: dict[int, str] = {}
        # The same for all airings of one file.
        self._sounds: dict[int, str] = {}
        rows = collection.recordings.values_list("pk", "checksum", "filename", "title", "source_id")
        for pk, checksum, filename, *names in rows:
            self._paths[pk], self._sounds[pk] = filename, checksum or str(pk)
            self._stems[loose(stem_of(filename))].add(pk)
            for name in filter(None, (filename, *names)):
                for tail in tails(name):
                    self._exact[tail].add(pk)
                self._loose[loose(name)].add(pk)
        self._stems.pop("", None)

    def find(self, name: str) -> set[int]:
        """Return the ids of the recordings that fit the longest part of a name or path."""
        stem, parts = stem_of(name), tails(name)
        # A path that names another folder is another file.
        has_folders = len(parts) > 1
        for tail in parts:
            if found := self._exact.get(tail):
                return {pk for pk in found if not has_folders or self._fits(pk, parts)}
        # As in "evening.ref.txt" and "evening.en.vtt".
        ways = (
            self._exact.get(_plain(way))
            or self._loose.get(loose(way))
            or self._stems.get(loose(way))
            for way in (name, stem, stem_of(stem))
        )
        return next(filter(None, ways), set())

    def match(self, *names: str) -> NameMatch:
        """Return the one recording that the first usable name fits, or why there is none.

        Of a file's airings, that is the first.
        """
        for name in filter(None, names):
            found = self.find(name)
            if len({self._sounds[pk] for pk in found}) > 1:
                return NameMatch(
                    None,
                    f"{len(found)} recordings are called {stem_of(name)}. Give them "
                    f"different titles, and name the one that is meant by its title.",
                )
            if found:
                return NameMatch(min(found))
        return NameMatch(
            None,
            f"No recording in this collection is called {stem_of(next(filter(None, names), ''))}.",
        )

    def _fits(self, pk: int, parts: list[str]) -> bool:
        return not (own := self._paths.get(pk)) or is_same_path(own, parts[0])


def tails(path: str) -> list[str]:
    """Return the path, then the path without its first folder, and so on to the file's name."""
    parts = [part for part in _plain(path).replace("\\", "/").split("/") if part not in ("", ".")]
    return ["/".join(parts[n:]) for n in range(len(parts))]


def is_same_path(one: str, other: str) -> bool:
    """Tell whether two paths name one file. Either may start further up than the other."""
    first, second = tails(one), tails(other)
    return bool(first and second) and (first[0] in second or second[0] in first)


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().casefold()


def loose(name: str) -> str:
    """Return a name in a form that ignores its case, and how its words are parted."""
    return re.sub(r"[\s_-]+", " ", _plain(name))
