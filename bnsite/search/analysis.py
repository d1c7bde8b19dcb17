"""Text to index terms. Done here, because Tantivy stems neither Malay nor Estonian."""

from functools import lru_cache

import regex

from transcription.languages import get_language
from transcription.languages.base import bare_words, without_accents

# These scripts have no spaces, so each character is a term and a word is a phrase.
_UNSPACED = regex.compile(
    r"([\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]\p{M}*)"
)


@lru_cache(200_000)
def terms(text: str, language: str) -> tuple[str, ...]:
    stem = get_language(language).stem
    stems = (without_accents(stem(word)) for word in bare_words(_UNSPACED.sub(r" \1 ", text)))
    return tuple(term for stem in stems for term in stem.split())
