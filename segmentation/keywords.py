from collections import Counter
from collections.abc import Sequence
from math import log

from transcription.languages import Language, get_language
from transcription.languages.base import bare_words
from transcription.words import Word, in_commonest_language

MOST_KEYWORDS = 6
RAREST = 1e-6


def keywords(words: Sequence[Word], language: Language) -> list[str]:
    """Return the nouns that the story repeats and the language seldom uses, best first.

    >>> from transcription.words import untimed
    >>> keywords(untimed("Puffins are back. The puffins nest on cliffs."), get_language("en"))[0]
    'puffins'
    """
    code, words = in_commonest_language(words)
    language = get_language(code) if code else language
    forms: dict[str, Counter[str]] = {}
    for noun in filter(language.is_noun, bare_words(" ".join(word.text for word in words))):
        forms.setdefault(language.stem(noun), Counter())[noun] += 1

    def score(own: Counter[str]) -> float:
        frequency = max(language.frequencies.get(noun, 0) for noun in own)
        # A word that is said once and known to nobody is probably misheard.
        rarity = -log(max(frequency, RAREST)) if frequency or own.total() > 1 else 5
        return own.total() * rarity

    best = sorted(forms.values(), key=score, reverse=True)[:MOST_KEYWORDS]
    return [own.most_common(1)[0][0] for own in best]
