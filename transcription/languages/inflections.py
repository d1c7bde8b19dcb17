"""The endings that a name takes in running speech."""

import re
from collections.abc import Iterator

_ENDINGS = {
    "en": re.compile(r"'s|(?<![sxz])s|(?:(?<=[sxzo])|(?<=[cs]h))es"),
    "es": re.compile(r"s|(?<![aeo])es"),
    # A stem's vowel or a plural, then the case, then an emphatic particle. A foreign name may take
    # an apostrophe first, as in Google'is.
    "et": re.compile(
        r"(?:'(?=.))?(?:[aeiu]|i?de|te)?(?:[dt]|s(?:se|t)?|l[et]?|ks|n[ia]|[tg]a)?(?:[gk]i)?"
    ),
    "ms": re.compile(r"-?(?:nya|lah|kah|pun|ku|mu)"),
}
# In letters.
SHORTEST_STEM, LONGEST_ENDING = 2, 9


def split_endings(word: str, language: str) -> Iterator[tuple[str, str]]:
    """Yield each way to read a lower-case word as a stem and an ending, the longest stem first."""
    if pattern := _ENDINGS.get(language):
        for cut in reversed(range(max(SHORTEST_STEM, len(word) - LONGEST_ENDING), len(word))):
            if word[cut - 1] not in "'-" and pattern.fullmatch(word, cut):
                yield word[:cut], word[cut:]


def takes_ending(stem: str, ending: str, language: str) -> bool:
    """Tell whether a lower-case word can end so: "Fox" takes "es", and "Vietnam" does not."""
    return (stem, ending) in split_endings(stem + ending, language)
