import re
import unicodedata
from collections.abc import Mapping
from functools import cached_property, lru_cache
from importlib.metadata import distribution
from pathlib import Path
from typing import ClassVar

import regex

from transcription.languages.normaliser import Normaliser
from transcription.languages.numbers import Numbers

# \p{M} keeps the vowel signs of Indic scripts and Thai, which \w in `re` would split words at.
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+(?:'[\p{L}\p{M}]+)*")
_ACCENTS = re.compile("[\u0300-\u036f]")
COMMON, FUNCTION_WORD = 1e-6, 1e-3


class Language:
    """The neutral defaults. A language's own module overrides what it knows better."""

    # Matched in this letter case, with or without a full stop.
    abbreviations: ClassVar[Mapping[str, str]] = {}
    # Titles, and other abbreviations that lead into the next word and so never end a sentence.
    titles: ClassVar[frozenset[str]] = frozenset("Mr Mrs Ms Dr Prof".split())
    # Other words that take a full stop, besides `abbreviations`.
    short_forms: ClassVar[frozenset[str]] = frozenset()
    # Ordinary words that are abbreviations before a number, as in "No. 10".
    before_numbers: ClassVar[frozenset[str]] = frozenset()
    # Words that often start a sentence and seldom go on a name. If empty, the stop words serve.
    sentence_openers: ClassVar[frozenset[str]] = frozenset()
    # Whether it writes an ordinal as digits and a full stop.
    dots_ordinals: ClassVar[bool] = False
    # Abbreviations that, in lower case, are common words.
    word_like_acronyms: ClassVar[frozenset[str]] = frozenset()
    question_words: ClassVar[frozenset[str]] = frozenset()
    capital_words: ClassVar[frozenset[str]] = frozenset()
    not_nouns: ClassVar[str] = "(?!)"
    # The words before a reporter's own name.
    introduction: ClassVar[str] = ""
    # Whether it writes compounds as one word, which recognisers often fail to do.
    joins_compounds: ClassVar[bool] = False

    def __init__(self, code: str, numbers: Numbers | None = None) -> None:
        self.code = code
        self.numbers = numbers
        self.spoken_words = lru_cache(200_000)(self._spoken_words)
        self.stem = lru_cache(200_000)(self.stem)  # type: ignore[method-assign]
        self.pronunciations = lru_cache(200_000)(self.pronunciations)  # type: ignore[method-assign]
        self.pronounce = lru_cache(200_000)(self.pronounce)  # type: ignore[method-assign]

    @cached_property
    def normalise(self) -> Normaliser:
        """Return the function that turns written text into spoken words, keeping punctuation."""
        return Normaliser(self.abbreviations, self.numbers)

    @cached_property
    def stop_words(self) -> frozenset[str]:
        import stopwordsiso

        return frozenset(stopwordsiso.stopwords(self.code))

    def is_abbreviation(self, word: str) -> bool:
        """Tell whether a word, given without its full stop, is a known abbreviation."""
        forms = (word, word.capitalize(), word.lower())
        return any(form in self.abbreviations or form in self.short_forms for form in forms)

    def opens_sentence(self, text: str) -> bool:
        """Tell whether a word shows that a sentence starts, even after an abbreviation."""
        word = re.split("['’,;:]", text)[0]
        return word.istitle() and word.lower() in (self.sentence_openers or self.stop_words)

    def is_noun(self, word: str) -> bool:
        """Guess whether a word is a noun: any content word without a verb's or adverb's affix."""
        is_content = len(word) > 2 and word not in self.stop_words and not word[0].isdigit()
        return is_content and not re.search(self.not_nouns, word)

    def is_common(self, word: str) -> bool:
        """Tell whether a recogniser that writes this word probably meant it."""
        return self.frequencies.get(word, 0) > COMMON

    def is_function_word(self, word: str) -> bool:
        """Tell whether a word is a very common stop word.

        `stop_words` also hold "fire" and "work".
        """
        return word in self.stop_words and self.frequencies.get(word, 1) > FUNCTION_WORD

    def stem(self, word: str) -> str:
        return word

    @cached_property
    def spelling_variants(self) -> Mapping[str, str]:
        """Return, for words that have several spellings, the one that stands for them all."""
        return {}

    @property
    def has_frequencies(self) -> bool:
        # Asked on every run, so by path: importing wordfreq takes a tenth of a second.
        lists = distribution("wordfreq").locate_file(f"wordfreq/data/small_{self.code}.msgpack.gz")
        return Path(str(lists)).exists()

    @cached_property
    def frequencies(self) -> Mapping[str, float]:
        """Return how common each word is in the language at large, if wordfreq knows."""
        import wordfreq

        return wordfreq.get_frequency_dict(self.code) if self.has_frequencies else {}

    def capitalised(self, word: str) -> str:
        """Give a word a capital if the dictionary has it as a name."""
        import simplemma

        try:
            lemma = simplemma.lemmatize(word, self.code)
        except ValueError:  # It has no dictionary for this language.
            return word
        return word.capitalize() if lemma.istitle() or word in self.capital_words else word

    def pronounce(self, word: str) -> str:
        """Return the phones of one bare word. Without rules, its letters stand in for them."""
        return without_accents(word).replace("'", "")

    def pronunciations(self, word: str) -> list[str]:
        """Return every way in which a name might be said, the usual one first."""
        return [self.pronounce(word)]

    def _spoken_words(self, text: str) -> tuple[str, ...]:
        return tuple(bare_words(" ".join(self.normalise(text))))


def bare_words(text: str) -> list[str]:
    """Split text into lower-case words without punctuation. Hyphens split words too.

    >>> bare_words("It's a high-speed ferry.")
    ["it's", 'a', 'high', 'speed', 'ferry']
    """
    return list(_WORD.findall(unicodedata.normalize("NFC", text).lower().replace("’", "'")))


def without_accents(text: str) -> str:
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
