"""Where in a story a query's words are."""

from collections.abc import Iterable
from typing import NamedTuple

from bnsite.search.analysis import Analysis
from bnsite.search.patterns import Pattern, Run, pattern_of, word_runs
from bnsite.search.positions import Terms
from bnsite.search.syntax import Node, Words, positive_leaves
from transcription.languages import get_language


class Span(NamedTuple):
    # Numbers of words.
    first: int
    last: int


class Match(NamedTuple):
    # Numbers of words.
    first: int
    last: int
    # Which part of the query it answers.
    part: Pattern


def patterns_of(tree: Node, *languages: str) -> list[Pattern]:
    """Return what to mark in a story that is in these languages."""
    patterns: list[Pattern] = []
    for code in languages:
        is_function_word = get_language(code).is_function_word
        for leaf in positive_leaves(tree):
            if not isinstance(leaf, Words):
                patterns.append(pattern_of(leaf, code))
                continue
            runs = word_runs(leaf.texts, code)
            # Marking every "the" would hide what matters.
            content = [r for r in runs if not all(is_function_word(s.text) for s in r.slots)]
            together = Run(tuple(slot for run in runs for slot in run.slots))
            patterns += [*content, together] if content else runs
    return list(dict.fromkeys(patterns))


def matches_of(story: Analysis, terms: Terms, patterns: Iterable[Pattern]) -> list[Match]:
    return in_order(
        Match(story.firsts[first], story.lasts[last], pattern)
        for pattern in patterns
        for first, last in zip(*(own.tolist() for own in terms.find(pattern)), strict=True)
    )


def in_order(matches: Iterable[Match]) -> list[Match]:
    return sorted(matches, key=lambda match: (match.first, match.last))
