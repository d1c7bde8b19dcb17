"""A collection's names: one a line, with optional spellings of how they sound."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise, product

from transcription.errors import TextError
from transcription.languages import Language
from transcription.phonetics.index import Entry, SoundIndex

MOST_NAMES = 20_000
LONGEST_NAME = 100
MOST_WAYS = 4
# A name of fewer phones sounds like too much else to be favoured on its own.
DISTINCT = 4
# In lines.
LONGEST_TITLE = 3


@dataclass(frozen=True)
class Name:
    text: str
    sounds_like: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.text} = {', '.join(self.sounds_like)}" if self.sounds_like else self.text


def parse_glossary(lines: Iterable[str], source: str) -> list[Name]:
    """A line is `Name`, or `Name = sounds like, or like`.

    A spreadsheet's columns work too. Under a header, only the columns that it names are read.
    """
    names: list[Name] = []
    columns: list[int] | None = None
    for number, line in enumerate(lines, 1):
        cells = [" ".join(cell.split()).strip('"') for cell in re.split(r"[=|\t;,]", line)]
        if header := _columns(cells):
            # Whatever stands above the first header is the sheet's title.
            names, columns = names if columns or len(names) > LONGEST_TITLE else [], header
            continue
        if columns and len(cells) > 1:
            cells = [cells[n] if n < len(cells) else "" for n in columns]
        if line.lstrip().startswith("#") or not _has_words(cells[0] if columns else line):
            continue
        text, *sounds_like = filter(_has_words, cells)
        if max(map(len, cells)) > LONGEST_NAME:
            raise TextError(f"Line {number} of {source} is too long for a name; give one a line.")
        names.append(Name(text, tuple(sounds_like)))
        if len(names) > MOST_NAMES:
            raise TextError(f"There are more than {MOST_NAMES:,} names in {source}.")
    return names


def _columns(cells: list[str]) -> list[int] | None:
    """If this is a header: the column of names, and then those of how they sound."""
    headings = [re.sub(r"[\W_]", "", cell).lower() for cell in cells]
    named = [n for n, heading in enumerate(headings) if heading in ("name", "names")]
    sounds = [n for n, heading in enumerate(headings) if heading.startswith("soundslike")]
    return [named[0], *sounds] if named else None


def _has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


class Glossary:
    def __init__(self, names: Iterable[Name], language: Language) -> None:
        self.names = list(dict.fromkeys(names))
        self._language = language
        said = [language.spoken_words(name.text) for name in self.names]
        self.words = {word for words in said for word in words}
        self.distinct_words = {w for w in self.words if len(language.pronounce(w)) >= DISTINCT}
        self.pairs = {pair for words in said for pair in pairwise(words)}
        self.written = {part.lower(): part for name in self.names for part in name.text.split()}

    def __len__(self) -> int:
        return len(self.names)

    def count_in(self, texts: Iterable[str]) -> int:
        spoken = self._language.spoken_words
        return sum(word in self.distinct_words for text in texts for word in spoken(text))

    def among(self, texts: Iterable[str]) -> "Glossary":
        """The names of which these words hold a part."""
        spoken = self._language.spoken_words
        said = {word for text in texts for word in spoken(text)}
        return Glossary(
            (n for n in self.names if said.intersection(spoken(n.text))), self._language
        )

    @cached_property
    def sounds(self) -> SoundIndex:
        """Each name, and each part of a longer name, since a surname is soon used alone."""
        ways = [(name.text, way) for name in self.names for way in (name.text, *name.sounds_like)]
        ways += [(part, part) for part in self.written.values()]
        entries = (entry for text, way in ways for entry in entries_for(text, way, self._language))
        return SoundIndex(list(dict.fromkeys(entry for entry in entries if entry.letters)))


def entries_for(text: str, said_as: str, language: Language) -> list[Entry]:
    """One entry for each way of saying the words, the usual way first."""
    words = language.spoken_words(said_as)
    ways = islice(product(*map(language.pronunciations, words)), MOST_WAYS)
    return [Entry(text, " ".join(words), "".join(way)) for way in ways]
