"""A query's words as the terms of one language, and how they must stand to each other."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby, pairwise
from operator import itemgetter
from typing import Literal, NamedTuple

from bnsite.search.analysis import analyse, plain_words
from bnsite.search.syntax import Either, Near, Node, Phrase, Prefix, Texts, Window, Words
from transcription.languages import get_language


class Slot(NamedTuple):
    """What one term of a story must be. A blank prefix fits any."""

    kind: Literal["stem", "form", "prefix"]
    text: str


@dataclass(frozen=True)
class Run:
    """Terms side by side."""

    slots: tuple[Slot, ...]


@dataclass(frozen=True)
class Bag:
    """Terms in any order, with at most `reach` others among them."""

    slots: tuple[Slot, ...]
    reach: int


@dataclass(frozen=True)
class Choice:
    options: tuple[Pattern, ...]


@dataclass(frozen=True)
class Chain:
    sides: tuple[Pattern, ...]
    reaches: tuple[int, ...]


Pattern = Run | Bag | Choice | Chain


def pattern_of(node: Node, language: str) -> Pattern:
    """Return the pattern of a phrase, a prefix, NEAR, or a side of NEAR."""
    match node:
        case Words(texts):
            return Run(_slots(texts, language, is_exact=False))
        case Phrase(texts) | Prefix(texts):
            return Run(_slots(texts, language, is_exact=True))
        case Window(texts, _, reach):
            return Bag(_slots(texts, language, is_exact=False), reach)
        case Either(parts):
            return Choice(tuple(pattern_of(part, language) for part in parts))
    assert isinstance(node, Near)
    return Chain(tuple(pattern_of(side, language) for side in node.sides), node.reaches)


def word_runs(texts: Texts, language: str) -> list[Run]:
    """Return each word's terms. One with a hyphen has several, which must stand together."""
    pairs = zip(analyse(texts, language).firsts, _slots(texts, language, False), strict=True)
    return [Run(tuple(slot for _, slot in own)) for _, own in groupby(pairs, itemgetter(0))]


def slots_in(pattern: Pattern) -> list[Slot]:
    match pattern:
        case Choice(parts) | Chain(parts):
            return [slot for part in parts for slot in slots_in(part)]
    return list(pattern.slots)


def separable(texts: Texts, languages: Iterable[str]) -> list[Texts]:
    """Return the words one by one, but for those that some language reads as one term."""
    inner = {
        word
        for analysis in (analyse(texts, code) for code in languages)
        for first, last in zip(analysis.firsts, analysis.lasts, strict=True)
        for word in range(first + 1, last + 1)
    }
    starts = [n for n in range(len(texts)) if n not in inner]
    return [texts[start:end] for start, end in pairwise([*starts, len(texts)])]


def _slots(texts: Texts, language: str, is_exact: bool) -> tuple[Slot, ...]:
    slots: list[Slot] = []
    for is_prefix, run in groupby(texts, lambda text: text.endswith("*")):
        if is_prefix:
            for text in run:
                *whole, start = plain_words(text) or [""]
                slots += [*_slots(tuple(whole), language, is_exact=True), Slot("prefix", start)]
            continue
        said = analyse(list(run), language)
        # "US" is not the pronoun, but "us" may be either.
        either = get_language(language).word_like_acronyms
        slots += (
            Slot("form", form) if is_exact or bare in either else Slot("stem", stem)
            for bare, form, stem in zip(said.bare, said.forms, said.stems, strict=True)
        )
    return tuple(slots)
