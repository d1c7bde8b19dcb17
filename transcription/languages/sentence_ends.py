"""Where sentences end. Everything that splits, quotes or times sentences asks here."""

import re
from collections.abc import Sequence
from itertools import pairwise

from transcription.languages import Language, get_language
from transcription.words import Word, text_of, untimed

_OPENERS = "\"'“‘„«‹([¿¡"
_CLOSERS = "\"'”’“»›)]」』）"
_STOPS = tuple(".?!…。？！؟।")
# "J", "U.S", "a.m", "Ph.D", "EE.UU" and "J.-P", without their last full stop.
_INITIALS = re.compile(r"[^\W\d_]|[^\W\d_]{1,2}(?:\.-?[^\W\d_]{1,2})+")


def ends_sentence(text: str, following: str, language: Language) -> bool:
    """Tell whether a sentence ends with the word `text`, given the next word ("" if none).

    >>> english = get_language("en")
    >>> ends_sentence("U.S.", "history", english), ends_sentence("U.S.", "The", english)
    (False, True)
    """
    bare = text.rstrip(_CLOSERS)
    if not bare.endswith(_STOPS):
        return False
    if not following:
        return True
    after = following.lstrip(_OPENERS)
    if not bare.endswith(".") or bare.endswith(".."):
        # "Why?" he asked.
        return not (bare != text and after[:1].islower())
    stem = bare[:-1].lstrip(_OPENERS)
    if stem in language.titles:
        return False
    if stem in language.before_numbers and after[:1].isdigit():
        return False
    if _INITIALS.fullmatch(stem) or language.is_abbreviation(stem):
        return language.opens_sentence(after)
    if stem.isdigit() and language.dots_ordinals:
        return after[:1].isupper() and (len(stem) > 2 or language.opens_sentence(after))
    return True


def starts_sentence(words: Sequence[Word], at: int, language: Language) -> bool:
    """Tell whether a sentence starts at `words[at]`. One does wherever the language changes."""
    if at == 0:
        return True
    before, word = words[at - 1], words[at]
    if before.language != word.language:
        return True
    # A closing quote or bracket that stands alone belongs to the word before it.
    if not word.text.strip(_CLOSERS):
        return False
    text = before.text
    if at > 1 and not text.strip(_CLOSERS):
        text = words[at - 2].text + text
    own = get_language(word.language) if word.language else language
    return ends_sentence(text, word.text, own)


def sentence_starts(words: Sequence[Word], language: Language) -> list[int]:
    """Return the index of each sentence's first word, starting with 0.

    >>> sentence_starts(untimed('Mr. Lee said "No." He left.'), get_language("en"))
    [0, 4]
    """
    return [at for at in range(len(words)) if starts_sentence(words, at, language)]


def split_text(text: str, language: Language) -> list[str]:
    """Split plain text into sentences, with one space between words.

    >>> split_text("It is the largest in U.S. history. Dr. Roe agrees.", get_language("en"))
    ['It is the largest in U.S. history.', 'Dr. Roe agrees.']
    """
    words = untimed(text)
    edges = [*sentence_starts(words, language), len(words)]
    return [text_of(words[first:last]) for first, last in pairwise(edges)]
