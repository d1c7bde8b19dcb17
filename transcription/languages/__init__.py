"""One module for each language that has rules of its own. Any other gets neutral defaults."""

from functools import cache
from importlib import import_module

from transcription.languages.base import Language

MODULES = {"en": "english", "es": "spanish", "et": "estonian", "ms": "malay"}


@cache
def get_language(code: str) -> Language:
    """Return the rules for a language code, or neutral ones if it has none of its own.

    >>> get_language("en").spoken_words("Mr. Hall paid $20.")
    ('mister', 'hall', 'paid', 'twenty', 'dollars')
    """
    if code not in MODULES:
        return Language(code)
    language: Language = import_module(f"{__name__}.{MODULES[code]}").LANGUAGE
    return language
