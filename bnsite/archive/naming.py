"""Find a collection's recordings by the names that files and spreadsheets give them."""

import re
import unicodedata
from collections import defaultdict

from bnsite.archive.models import Collection
from transcription.scoring.pairing import stem_of


class RecordingNames:
    def __init__(self, collection: Collection) -> None:
        self._exact: dict[str, set[int]] = defaultdict(set)
        self._loose: dict[str, set[int]] = defaultdict(set)
        for pk, *names in collection.recordings.values_list("pk", "title", "source_id"):
            for name in filter(None, names):
                self._exact[_plain(name)].add(pk)
                self._loose[_loose(name)].add(pk)

    def match(self, *names: str) -> tuple[int | None, str]:
        """The one recording that the first usable name fits, or else why there is none."""
        for name in filter(None, names):
            stem = stem_of(name)
            # As in "evening.ref.txt" and "evening.en.vtt".
            for way in (name, stem, stem_of(stem)):
                if found := self._exact.get(_plain(way)) or self._loose.get(_loose(way)):
                    if len(found) > 1:
                        return (
                            None,
                            f"{len(found)} recordings are called {way}. Give them "
                            f"different titles.",
                        )
                    return min(found), ""
        return (
            None,
            f"No recording in this collection is called {stem_of(next(filter(None, names), ''))}.",
        )


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().casefold()


def _loose(name: str) -> str:
    return re.sub(r"[\s_-]+", " ", _plain(name))
