"""Where sentences end. Everything that splits, quotes or times sentences asks here."""

import re
from collections.abc import Sequence
from itertools import pairwise

from transcription.languages import Language, get_language
from transcription.words import Word, text_of, untimed

_OPENERS = "\"'“‘„«‹([¿¡"
_CLOSERS = "\"'”’»›)]」』）"
_STOPS = tuple(".?!…。？！؟।")
# "J", "U.S", "a.m", "Ph.D", "EE.UU" and "J.-P", without their last full stop.
_INITIALS = re.compile(r"[^\W\d_]|[^\W\d_]{1,2}(?:\.-?[^\W\d_]{1,2})+")


def ends_sentence(text: str, following: str, language: Language) -> bool:
    """Tell whether a sentence ends with the word `text`, given the next word ("" if none).

    >>> english = get_language("en")
    >>> ends_sentence("U.S.", "history", english), ends_sentence("U.S.", "The", english)
    (False, True)
    """
    # Estonian and German close a quotation with the mark that opens one in English.
    bare = text.rstrip(_CLOSERS + "“")
    if not bare.endswith(_STOPS):
        return False
    if not following:
        return True
    after = following.lstrip(_OPENERS)
    # The sentence goes on in: "Why?" he asked. And in: They waited... and waited.
    if after[:1].islower() and (bare != text or bare.endswith(("..", "…"))):
        return False
    return not bare.endswith(".") or _is_full_stop(bare[:-1].lstrip(_OPENERS), after, language)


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


def _is_full_stop(stem: str, following: str, language: Language) -> bool:
    """Tell whether the dot after `stem` ends a sentence, and not just an abbreviation."""
    if stem in language.titles or (stem in language.before_numbers and following[:1].isdigit()):
        return False
    if _INITIALS.fullmatch(stem):
        return language.opens_sentence(following)
    if language.is_abbreviation(stem):
        # A name often follows "St.", but seldom "etc." or "km.".
        return following[:1].isupper() if stem.islower() else language.opens_sentence(following)
    if stem.isdigit() and language.dots_ordinals:
        return following[:1].isupper() and (len(stem) > 2 or language.opens_sentence(following))
    return True
