"""Whether two spellings may be one name."""

import re
from functools import lru_cache
from itertools import combinations
from math import inf

from rapidfuzz.distance import Levenshtein

from transcription.languages import Language
from transcription.languages.base import bare_words, without_accents
from transcription.lm.names.mentions import is_plain_word, is_rare
from transcription.phonetics.confusion import Confusions, broad, consonants

FEWEST_PHONES = 4
# The mean cost for each phone up to which two spellings are taken for one name.
ALIKE = 0.9
# What makes a plural of an English name, or a people of a place.
_DERIVED = re.compile(r"(?:[aeoy]|ia)?(?:e?s|i?an|n|i|ese|ish|ist|ism|ic)s?")
_CONFUSIONS = Confusions({})


def sound_of(text: str, language: Language) -> str:
    """Return the phones of a name, with those that are easily confused made equal."""
    return broad("".join(map(language.pronounce, bare_words(text))))


def key_of(text: str, language: Language) -> str:
    """Return what most spellings of a name share: the consonants of its last word."""
    return consonants("".join(map(language.pronounce, bare_words(text)[-1:])))


@lru_cache(50_000)
def distance(name: str, heard: str, language: Language) -> float:
    """Return the mean cost for each phone of hearing a name so. Another form of it is far away.

    >>> from transcription.languages import get_language
    >>> english = get_language("en")
    >>> distance("Okonsky", "Akonski", english) < ALIKE < distance("Okonsky", "Okafor", english)
    True
    >>> distance("Velmora", "Velmoran", english)
    inf
    """
    if _are_forms(without_accents(name.lower()), without_accents(heard.lower()), language):
        return inf
    return min(
        _CONFUSIONS.distance(said, other) / len(said) if len(said) >= FEWEST_PHONES else inf
        for said in _ways(name, language)
        for other in _ways(heard, language)
    )


def are_namesakes(first: str, second: str, language: Language) -> bool:
    """Tell whether what comes before two like surnames shows that they are different people.

    >>> from transcription.languages import get_language
    >>> english = get_language("en")
    >>> are_namesakes("Marta", "Peter", english), are_namesakes("Marta", "Martha", english)
    (True, False)
    >>> are_namesakes("Marta", "Minister", english)
    False
    """
    if not (first and second):
        return False
    # Many speakers drop an r.
    one, other = (key_of(given, language).replace("r", "") for given in (first, second))
    if one == other or distance(first, second, language) <= 2 * ALIKE:
        return False
    # "Minister" may be anyone.
    return not any(is_plain_word(w, language) and not is_rare(w, language) for w in (first, second))


def are_one_name(first: str, second: str, language: Language) -> bool:
    """Tell whether two spellings, with or without a given name, may be of one name."""
    (*_, given, last), (*_, other_given, other_last) = (["", *t.split()] for t in (first, second))
    is_alike = last == other_last or distance(last, other_last, language) <= ALIKE
    return is_alike and not are_namesakes(given, other_given, language)


def fitted(heard: str, name: str, language: Language) -> tuple[slice, str]:
    """Return which of the words that were heard stand for which words of a name.

    >>> from transcription.languages import get_language
    >>> fitted("Akonsky", "Marta Okonsky", get_language("en"))
    (slice(0, 1, None), 'Okonsky')
    >>> fitted("Martakonsky", "Marta Okonsky", get_language("en"))
    (slice(0, 1, None), 'Marta Okonsky')
    >>> fitted("Chairman Okonski", "Okonsky", get_language("en"))
    (slice(1, 2, None), 'Okonsky')
    >>> fitted("Okonski Said", "Marta Okonsky", get_language("en"))
    (slice(0, 1, None), 'Okonsky')
    """
    said, written = heard.split(), name.split()

    def slices(words: list[str]) -> list[slice]:
        return [slice(*edges) for edges in combinations(range(len(words) + 1), 2)]

    def unlikeness(option: tuple[slice, str]) -> float:
        sounds = (sound_of(text, language) for text in (" ".join(said[option[0]]), option[1]))
        return Levenshtein.normalized_distance(*sounds)

    whole = slice(0, len(said))
    options = [(whole, name)]
    if len(said) < len(written):
        options += [(whole, " ".join(written[part])) for part in slices(written)]
    elif len(said) > len(written):
        options += [(part, name) for part in slices(said)]
    elif len(said) > 1:
        # The word beside a surname may have been taken for a part of the name.
        options.append((slice(0, len(said) - 1), " ".join(written[1:])))
    return min(options, key=unlikeness)


def _ways(text: str, language: Language) -> set[str]:
    words = [language.pronunciations(word) for word in bare_words(text)]
    return {"".join(ways[min(n, len(ways) - 1)] for ways in words) for n in range(3)}


def _are_forms(first: str, second: str, language: Language) -> bool:
    if language.code != "en":
        # Most languages decline a name, and its ending must be neither lost nor changed.
        return first[-2:].replace("y", "i") != second[-2:].replace("y", "i")
    short, long = sorted((first, second), key=len)
    stems = (short, short[:-1]) if short.endswith(tuple("aeoy")) else (short,)
    is_derived = any(long.startswith(s) and _DERIVED.fullmatch(long, len(s)) for s in stems)
    return is_derived and len(short) < len(long)
