"""A collection's names: one a line, with optional spellings of how they sound."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, pairwise, product
from pathlib import Path

from transcription.errors import InputError, TextError
from transcription.formats.glossaries import Rows, glossary_rows, typed_rows, written_row
from transcription.languages import Language
from transcription.languages.inflections import split_endings, takes_ending
from transcription.phonetics.index import Entry, SoundIndex

MOST_NAMES = 20_000
LONGEST_NAME = 100
MOST_WAYS = 4
# A name of fewer phones sounds like too much else to be favoured on its own.
DISTINCT = 4


@dataclass(frozen=True)
class Name:
    text: str
    sounds_like: tuple[str, ...] = ()
    # How much it is favoured: 1 if a person listed it, and less if it was gathered from text.
    weight: float = field(default=1, repr=False)

    def __str__(self) -> str:
        return written_row(self.text, self.sounds_like)


def read_glossary(path: Path, name: str | None = None) -> list[Name]:
    """Read a list of names, a CSV file or a workbook. Raises TextError, which calls it `name`."""
    return _names(glossary_rows(path, name), name or str(path))


def parse_glossary(lines: Iterable[str], source: str, strict: bool = False) -> list[Name]:
    """Read lines of `Name` or `Name = sounds like, or like`, or a table that was pasted.

    A faulty row of a table is an error only if `strict`, so that a stored glossary always opens.

    >>> parse_glossary(["Xi = shee"], "the glossary")
    [Name(text='Xi', sounds_like=('shee',))]
    """
    return _names(typed_rows(list(lines), strict), source)


def _names(rows: Rows, source: str) -> list[Name]:
    names = []
    try:
        for number, text, sounds_like in rows:
            if max(map(len, (text, *sounds_like))) > LONGEST_NAME:
                raise TextError(
                    f"Line {number} of {source} is too long for a name; give one a line."
                )
            names.append(Name(text, tuple(sounds_like)))
            if len(names) > MOST_NAMES:
                raise TextError(f"There are more than {MOST_NAMES:,} names in {source}.")
    except InputError as error:
        raise TextError(f"{source}: {error}.") from error
    return names


class Glossary:
    def __init__(self, names: Iterable[Name], language: Language) -> None:
        self.names = list(dict.fromkeys(names))
        self._language = language
        said = [language.spoken_words(name.text) for name in self.names]
        self.words = {word for words in said for word in words}
        self.distinct_words = {
            word for word in self.words if max(map(len, language.pronunciations(word))) >= DISTINCT
        }
        self.pairs = {pair for words in said for pair in pairwise(words)}
        # Where names share a word, the heaviest decides its weight and how it is written.
        by_weight = sorted(zip(self.names, said, strict=True), key=lambda pair: pair[0].weight)
        self._weights = {word: name.weight for name, words in by_weight for word in words}
        self.written = {part.lower(): part for name, _ in by_weight for part in name.text.split()}

    def __len__(self) -> int:
        return len(self.names)

    def weight(self, text: str) -> float:
        """Return the weight of a name or a part of one, with any ending. Other words weigh 0."""
        words = map(self.uninflected, self._language.spoken_words(text))
        return min((self._weights.get(word, 0) for word in words), default=0)

    def uninflected(self, word: str) -> str:
        """Return "volvo" for "volvo's" if that is a name here. Any other word stays as it is."""
        if word in self.words:
            return word
        stems = (stem for stem, _ in split_endings(word, self._language.code))
        return next((stem for stem in stems if stem in self.words), word)

    def capitalised(self, word: str) -> str | None:
        """Write a lower-case word as the glossary does, if it is a name, with any ending."""
        if word in self.written:
            return self.written[word]
        for stem, ending in split_endings(word, self._language.code):
            # With Bill listed, "bills" are still bills.
            if stem in self.written and not (ending.isalpha() and self._language.is_common(word)):
                return self.written[stem] + ending
        return None

    def inflected(self, entry: Entry, heard: str) -> list[Entry]:
        """Return the forms in which a name may replace a word: bare, or with that word's ending."""
        language = self._language
        word = re.sub(r"^\W+|\W+$", "", heard.lower().replace("’", "'"))
        name = entry.text.split()[-1].lower().replace("’", "'")
        endings = dict(split_endings(word, language.code))
        if name in endings:
            return self._with_ending(entry, endings[name])
        # A stem may change too, as Sepp does in Sepale. Then the word is right as it was heard.
        if word != name and language.stem(word) == name:
            text = " ".join([*entry.text.split()[:-1], word])
            return entries_for(text, text, language)
        fitting = (own for own in endings.values() if takes_ending(name, own, language.code))
        forms = [form for ending in fitting for form in self._with_ending(entry, ending)]
        # An apostrophe marks an ending, unless the name itself ends so: Hughes, heard as "Hugh's".
        is_possessive = forms and word.endswith("'s") and not entry.phones.endswith(("s", "z"))
        return forms if is_possessive else [entry, *forms]

    def _with_ending(self, entry: Entry, ending: str) -> list[Entry]:
        return entries_for(entry.text + ending, entry.spelling + ending, self._language)

    def count_in(self, texts: Iterable[str]) -> float:
        """Count the words of these texts that belong to a distinctive name, each by its weight."""
        spoken = self._language.spoken_words
        words = (self.uninflected(word) for text in texts for word in spoken(text))
        return sum(self._weights[word] for word in words if word in self.distinct_words)

    def among(self, texts: Iterable[str]) -> Glossary:
        """Return a glossary of the names of which these texts hold a part."""
        spoken = self._language.spoken_words
        said = {self.uninflected(word) for text in texts for word in spoken(text)}
        return Glossary(
            (n for n in self.names if said.intersection(spoken(n.text))), self._language
        )

    @cached_property
    def sounds(self) -> SoundIndex:
        """Index each name and each of its parts by sound, since a surname is soon used alone."""
        ways = [(name.text, way) for name in self.names for way in (name.text, *name.sounds_like)]
        ways += [(part, part) for part in self.written.values()]
        entries = (entry for text, way in ways for entry in entries_for(text, way, self._language))
        return SoundIndex(list(dict.fromkeys(entry for entry in entries if entry.letters)))


def entries_for(text: str, said_as: str, language: Language) -> list[Entry]:
    """Return one entry for each way of saying the words, the usual way first."""
    words = language.spoken_words(said_as)
    ways = islice(product(*map(language.pronunciations, words)), MOST_WAYS)
    return [Entry(text, " ".join(words), "".join(way)) for way in ways]
