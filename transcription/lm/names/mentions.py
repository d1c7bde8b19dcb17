"""Find names by their capitals. It needs no model, so it serves any language that has capitals."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from transcription.languages import Language
from transcription.languages.sentence_ends import ends_sentence

# A recogniser spells a commoner name right without help.
RARE = 5e-6
# A word that is commoner than this, before two more with capitals, is a title such as "Minister".
TITLE = 2e-5
# Few given names are commoner than this.
GIVEN_NAME = 5e-5
MOST_WORDS = 3
SHORTEST, LONGEST = 3, 30
_PARTS = re.compile(r"(\W*)(.*?)((?:['’]s)?\W*)")


class Parts(NamedTuple):
    opening: str
    core: str
    closing: str


class Mention(NamedTuple):
    text: str
    # Its words are those of this slice.
    first: int
    last: int


def parts_of(text: str) -> Parts:
    """Split a word from the marks around it.

    >>> parts_of("“Okonsky's,")
    Parts(opening='“', core='Okonsky', closing="'s,")
    """
    match = _PARTS.fullmatch(text) if len(text) <= 2 * LONGEST else None
    return Parts(*match.groups()) if match else Parts("", "", text)


def is_rare(word: str, language: Language) -> bool:
    """Tell whether a word, or a part of it between hyphens, is one that a recogniser may lack."""
    parts = word.lower().replace("’", "'").split("-")
    return any(len(p) >= SHORTEST and language.frequencies.get(p, 0) < RARE for p in parts)


def is_plain_word(word: str, language: Language) -> bool:
    """Tell whether the dictionary has a word, and not as a name. It is slow to load."""
    from simplemma import is_known

    try:
        return (
            is_known(word.lower(), language.code) and language.capitalised(word.lower()).islower()
        )
    except ValueError:  # It has no dictionary for this language.
        return False


def find_mentions(texts: Sequence[str], language: Language) -> list[Mention]:
    """Return the runs of capitalised words that hold a rare one.

    >>> from transcription.languages import get_language
    >>> said = "Today Minister Marta Okonsky's train left London.".split()
    >>> find_mentions(said, get_language("en"))
    [Mention(text='Marta Okonsky', first=2, last=4)]
    """
    parts = [parts_of(text) for text in texts]
    if "".join(texts).isupper():
        parts = [one._replace(core=_recased(one.core, language)) for one in parts]
    mentions = []
    for first, last in _runs(parts, language):
        cores = [one.core for one in parts[first:last]]
        opens = first == 0 or ends_sentence(texts[first - 1], texts[first], language)
        if opens and _opens_with_ordinary_word(cores, language):
            del cores[0]
        while len(cores) > 2 and language.frequencies.get(cores[0].lower(), 0) > TITLE:
            del cores[0]
        # A longer run is a headline.
        if len(cores) <= MOST_WORDS and any(is_rare(core, language) for core in cores):
            mentions.append(Mention(" ".join(cores), last - len(cores), last))
    return mentions


def _runs(parts: list[Parts], language: Language) -> Iterator[tuple[int, int]]:
    titles = {*language.titles, *language.abbreviations.values()} - {"Mount", "Saint"}
    first = 0
    for n, (opening, core, closing) in enumerate([*parts, Parts("", "", "")]):
        is_part = _is_capitalised(core) and core not in titles
        if opening or not is_part:
            if first < n:
                yield first, n
            first = n if is_part else n + 1
        if is_part and closing:
            yield first, n + 1
            first = n + 1


def _is_capitalised(word: str) -> bool:
    is_word = re.sub("['’-]", "", word).isalpha() and len(word) <= LONGEST
    return is_word and word[0].isupper() and not word.isupper() and not re.match("I['’]", word)


def _opens_with_ordinary_word(words: list[str], language: Language) -> bool:
    """Tell whether a run's first word may have its capital only because it opens a sentence."""
    first = words[0].lower()
    if len(words) == 1:
        is_used = first in language.frequencies
        is_ordinary = language.is_common(first) or (is_used and is_plain_word(first, language))
        return is_ordinary or not language.frequencies
    return first in language.stop_words or language.frequencies.get(first, 0) > GIVEN_NAME


def _recased(word: str, language: Language) -> str:
    """Guess the case of a word in captions that are all capitals."""
    lower = word.lower()
    is_unknown = language.frequencies and lower not in language.frequencies
    return word.title() if is_unknown else language.capitalised(lower)
