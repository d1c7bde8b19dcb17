"""Tell a question in plain words from a list of keywords."""

from collections.abc import Iterable

from bnsite.search.syntax import Texts
from transcription.languages import get_language
from transcription.languages.base import bare_words

# This many words are a sentence. Fewer are one if they have several words such as "the" and "is".
SENTENCE, FUNCTION_WORDS = 6, 2


def is_question(texts: Texts, languages: Iterable[str]) -> bool:
    """Tell whether its writer wants the best stories, and not those that have every word."""
    if len(texts) < 2:
        return False
    words = bare_words(" ".join(texts))
    if len(words) >= SENTENCE or texts[-1].endswith("?"):
        return True
    return any(
        words[0] in language.question_words
        or sum(map(language.is_function_word, words)) >= FUNCTION_WORDS
        for language in map(get_language, languages)
    )
