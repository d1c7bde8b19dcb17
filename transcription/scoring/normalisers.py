"""What is done to both texts before they are compared, by the name that `--normaliser` takes."""

import unicodedata
from collections.abc import Callable
from functools import cache

from transcription.languages import get_language
from transcription.languages.base import bare_words

Normalise = Callable[[str], list[str]]
NORMALISERS = {
    "none": "words as they stand, in any letter case",
    "basic": "no capitals or punctuation",
    "spoken": "also numbers and abbreviations as the language says them",
    "english": "Whisper's, which also evens out spellings and contractions and drops hesitations",
}


def own_normaliser(language: str) -> str:
    """Return the name of a language's default normaliser."""
    return "english" if language == "en" else "spoken"


def get_normaliser(name: str, language: str) -> Normalise:
    """Return the function that turns text into the words that are compared."""
    if name == "english":
        return _english()
    if name == "spoken":
        return lambda text: _spoken(text, language)
    return (
        bare_words
        if name == "basic"
        else lambda text: unicodedata.normalize("NFC", text).lower().split()
    )


def _spoken(text: str, code: str) -> list[str]:
    language = get_language(code)
    said = " ".join(bare_words(" ".join(language.normalise(text))))
    # Digits do not show gender, so "doscientas" must equal "200".
    return (language.numbers.uninflected(said) if language.numbers else said).split()


@cache
def _english() -> Normalise:
    from whisper_normalizer.english import EnglishTextNormalizer

    normalise = EnglishTextNormalizer()
    # It would take everything between two stray brackets for a note.
    plain = str.maketrans("’<>[]()", "'      ")
    return lambda text: [
        w for w in normalise(text.translate(plain)).split() if any(map(str.isalnum, w))
    ]
