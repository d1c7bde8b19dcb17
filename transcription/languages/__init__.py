"""One module for each language that has rules of its own. Any other gets neutral defaults."""

from functools import cache
from importlib import import_module

from transcription.languages.base import Language

MODULES = {"en": "english", "es": "spanish", "et": "estonian", "ms": "malay"}


@cache
def get_language(code: str) -> Language:
    if code not in MODULES:
        return Language(code)
    language: Language = import_module(f"{__name__}.{MODULES[code]}").LANGUAGE
    return language
