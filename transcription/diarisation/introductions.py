"""Suggest speakers' names from what is said: introductions, hand-overs, thanks and sign-offs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby, pairwise
from typing import NamedTuple

import regex
from rapidfuzz.fuzz import ratio

from transcription.diarisation.cues import (
    BEFORE_NO_PERSON,
    CUES,
    NOT_PERSONAL,
    PARTICLES,
    SIGN_OFF,
    TITLES,
    Cue,
    Whose,
)
from transcription.languages import Language
from transcription.languages.sentence_ends import sentence_starts
from transcription.words import Seconds, Word, text_of

# A name is another voice's only within this many words of the change.
REACH = {Whose.NEXT: 25, Whose.PREVIOUS: 8}
# A longer "sentence" has lost its full stops, and is read in parts.
LONGEST_SENTENCE = 80
# In words on each side of the name.
QUOTED = 8
LONGEST_NAME = 100
# Of a word in the language at large.
UNCOMMON = 2e-5
# Out of 100.
ALIKE = 80

_PART = r"(?:(?:\p{Lu}\.)++|(?:\p{Lu}'|[ae]l-)?\p{Lu}\p{Ll}[\p{L}\p{M}]*+(?:-\p{L}++)?+(?!'))"
_MORE = rf"(?:(?: (?:{PARTICLES})){{0,2}} {_PART})"
_TITLE = rf"(?:(?i:{'|'.join(sorted(TITLES))})\.? )*+"
_REPORTER = r"(?:\S+'s?|correspon\w+|report\w+|editor|colleague|wartawan),?"
_SLOTS = {
    "{name}": rf"(?<![\w'-]){_TITLE}(?P<name>(?-i:{_PART}{_MORE}{{1,5}}+(?! \p{{Lu}}\p{{Ll}})))",
    "{first}": rf"{_TITLE}(?P<name>(?-i:{_PART}{_MORE}{{0,3}}+))(?=\W*$|,| and\b| for\b)",
    "{role}": rf"(?:(?:\S+ ){{0,4}}?{_REPORTER} )??",
    "{reporter}": rf"(?<!\S){_REPORTER}",
    "{proper}": r"(?-i:(?:the )?\p{Lu}[\w.]*(?: (?:of |de )?\p{Lu}[\w.]*){0,3})",
}
# Words that the speaker only repeats or supposes.
_QUOTING = regex.compile(
    r"(?i)(?:[\"“«„](?:\w+, )?"
    r"|\b(?:said|says|saying|wrote|told \w+|thinks?|thought|if|dijo|kata|ütles)\b[,:]? )$"
)


class Introduction(NamedTuple):
    name: str
    # What was said, and when.
    words: str
    start: Seconds
    # The speaker gave the name, and not another voice.
    is_own: bool


class _Mention(NamedTuple):
    speaker: int
    whose: Whose
    introduction: Introduction


def introductions(
    words: Sequence[Word], speakers: Sequence[int], language: Language
) -> dict[int, Introduction]:
    """Return the name of each speaker who is clearly given one.

    >>> from transcription.languages import get_language
    >>> from transcription.words import untimed
    >>> words = untimed("I'm Ana Brask. Tom Reed reports. It rains.")
    >>> found = introductions(words, [1] * 6 + [2] * 2, get_language("en"))
    >>> found[1].name, found[2].name, found[2].words
    ('Ana Brask', 'Tom Reed', 'Tom Reed reports.')
    """
    by_speaker: dict[int, list[_Mention]] = {}
    for mention in _mentions(words, speakers, language) if speakers else ():
        by_speaker.setdefault(mention.speaker, []).append(mention)
    chosen = {speaker: best for speaker, own in by_speaker.items() if (best := _best(own))}
    claimed = [one.name for one in chosen.values() if one.is_own]
    # A voice that was handed another's name came in between.
    return {
        speaker: one
        for speaker, one in chosen.items()
        if one.is_own or not any(is_same_name(one.name, name) for name in claimed)
    }


def is_same_name(one: str, other: str) -> bool:
    """Allow for a recogniser's spelling, and for one word of a name on its own."""
    short, long = sorted((one.casefold(), other.casefold()), key=len)
    return short in long.split() or ratio(short, long) >= ALIKE


def _best(mentions: list[_Mention]) -> Introduction | None:
    """Return the name with the most evidence, or none if another has as much."""
    groups: list[list[_Mention]] = []
    # A full name comes first, so that a given name joins it.
    for one in sorted(mentions, key=lambda m: (" " not in m.introduction.name, -m.whose)):
        name = one.introduction.name
        if group := next((g for g in groups if is_same_name(g[0].introduction.name, name)), None):
            group.append(one)
        else:
            groups.append([one])
    scores = Counter({n: sum(one.whose for one in group) for n, group in enumerate(groups)})
    (best, score), *rest = scores.most_common(2)
    return None if rest and rest[0][1] == score else groups[best][0].introduction


def _mentions(
    words: Sequence[Word], speakers: Sequence[int], language: Language
) -> Iterator[_Mention]:
    end = 0
    for speaker, run in groupby(speakers):
        start, end = end, end + len(list(run))
        turn = words[start:end]
        for at, whose, found in _in_turn(turn, language):
            if whose == Whose.OWN:
                yield _Mention(speaker, whose, found)
            elif whose == Whose.NEXT and end < len(words) and len(turn) - at <= REACH[whose]:
                yield _Mention(speakers[end], whose, found)
            elif whose == Whose.PREVIOUS and start and at <= REACH[whose]:
                yield _Mention(speakers[start - 1], whose, found)


def _in_turn(turn: Sequence[Word], language: Language) -> Iterator[tuple[int, Whose, Introduction]]:
    """Yield each name that a cue gives, with the place of its first word."""
    for first, last in pairwise([*sentence_starts(turn, language), len(turn)]):
        code = turn[first].language or language.code
        # A list of names reads like a sign-off, but does not end a report.
        cues = [*CUES.get(code, ()), *([SIGN_OFF] if first and last == len(turn) else [])]
        for start in range(first, last, LONGEST_SENTENCE):
            sentence = turn[start : min(start + LONGEST_SENTENCE, last)]
            text = text_of(sentence).replace("’", "'")
            if text[1:].islower() and not sentence[0].text.endswith(","):
                continue
            for cue in cues:
                if (match := _compiled(cue).search(text)) and (name := _name(match, cue, language)):
                    at = min(text.count(" ", 0, match.start("name")), len(sentence) - 1)
                    said = sentence[max(at - QUOTED, 0) : at + name.count(" ") + 1 + QUOTED]
                    is_own = cue.whose == Whose.OWN
                    yield (
                        start + at,
                        cue.whose,
                        Introduction(name, text_of(said), said[0].start, is_own),
                    )


@cache
def _compiled(cue: Cue) -> regex.Pattern[str]:
    pattern = cue.pattern
    for slot, part in _SLOTS.items():
        pattern = pattern.replace(slot, part)
    return regex.compile(pattern, regex.IGNORECASE)


def _is_place(name: str, code: str) -> bool:
    """Allow for "South African" and "Puerto Rican"."""
    return not _places(code).isdisjoint({name, name[:-1], f"{name[:-2]}o"})


@cache
def _places(code: str) -> frozenset[str]:
    """Return the countries, and the cities that time zones are called after."""
    from babel import Locale, localedata
    from babel.core import get_global

    countries = Locale.parse(code if localedata.exists(code) else "en").territories.values()
    cities = (zone.split("/")[-1].replace("_", " ") for zone in get_global("zone_territories"))
    return frozenset({*countries, *cities})


def _name(match: regex.Match[str], cue: Cue, language: Language) -> str:
    """Return the person's name in a match, without any title, or "" if it is not one."""
    parts = match["name"].split()
    # As in "White House Correspondent Ana Brask", and in "As Ana Brask reports".
    parts = parts[max((n + 1 for n, p in enumerate(parts) if p.lower() in TITLES), default=0) :]
    before = match.string[: match.start("name")].lower()
    if not before and len(parts) > 1 and language.is_function_word(parts[0].lower()):
        before = f"{parts.pop(0).lower()} "
    lower, name = [part.lower() for part in parts], " ".join(parts)
    is_person = (
        1 + ("{name}" in cue.pattern) <= len(parts) <= 5
        and len(name) <= LONGEST_NAME
        and NOT_PERSONAL.isdisjoint(lower)
        and BEFORE_NO_PERSON.isdisjoint(before.split()[-1:])
        # One word may be both, as Jordan and Sydney are.
        and not (len(parts) > 1 and _is_place(name, language.code))
        and not all(language.is_function_word(word) for word in lower)
        and not (cue.is_loose and min(language.frequencies.get(w, 0) for w in lower) > UNCOMMON)
    )
    return name if is_person and not _QUOTING.search(match.string[: match.start()]) else ""
