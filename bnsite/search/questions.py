"""Tell a question in plain words from a list of keywords."""

from collections.abc import Iterable

from bnsite.search.syntax import Texts
from transcription.languages import get_language
from transcription.languages.base import Language, bare_words

# This many words are a sentence. Fewer are one if they have several words such as "the" and "is".
SENTENCE, FUNCTION_WORDS = 6, 2


def is_question(texts: Texts, languages: Iterable[str]) -> bool:
    """Tell whether its writer wants the best stories, and not those that have every word."""
    if len(texts) < 2:
        return False
    if len(bare_words(" ".join(texts))) >= SENTENCE or texts[-1].endswith("?"):
        return True
    return any(_is_question_in(texts, get_language(code)) for code in languages)


def _is_question_in(texts: Texts, language: Language) -> bool:
    # "WHO" is a name, unless everything was typed in capitals.
    plain = [text for text in texts if not text.isupper()] or texts
    words = bare_words(" ".join(plain))
    if texts[0] in plain and language.question_words.intersection(words[:1]):
        return True
    # As in "Juan de la Cruz".
    small = bare_words(" ".join(filter(str.islower, texts)))
    is_a_name = texts[0][0].isupper() and all(map(language.is_function_word, small))
    return not is_a_name and sum(map(language.is_function_word, words)) >= FUNCTION_WORDS
