"""What was typed in the search box, as a tree."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

from django.core.exceptions import BadRequest

LONGEST_QUERY = 500
DEEPEST = 12
FURTHEST = 100
NEAR = 10
TEXT_FIELDS = ("text", "title")
LABELS = (
    "channel",
    "programme",
    "name",
    "speaker",
    "topic",
    "kind",
    "collection",
    "language",
    "date",
)
_FIELDS = {name: name for name in (*TEXT_FIELDS, *LABELS)} | {"program": "programme"}
_TOKEN = re.compile(
    rf"""(?P<minus>(?<![^\s(])-(?=[\w"(]))
    | (?i:(?P<field>{"|".join(_FIELDS)})):\s*(?=[^\s)])
    | "(?P<phrase>[^"]*)"?(?:~(?P<slop>[0-9]{{1,9}}))?
    | (?P<near>NEAR(?:/(?P<reach>[0-9]{{1,9}}))?)(?![^\s()"])
    | (?P<operator>AND|OR|NOT)(?![^\s()"])
    | (?P<bracket>[()])
    | (?P<word>[^\s()"]+)""",
    re.VERBOSE,
)
Texts = tuple[str, ...]
# Splits words into the runs that must stay together, such as "twenty five".
Grouping = Callable[[Texts], Sequence[Texts]]


class QueryError(BadRequest):
    """A query cannot be answered truly. The message says how to mend it."""


@dataclass(frozen=True)
class Words:
    """Each must occur, in any of its forms. Beside NEAR, they must also be side by side."""

    texts: Texts
    field: str = "text"


@dataclass(frozen=True)
class Phrase:
    """These very words in this order. One that ends in `*` is a prefix."""

    texts: Texts
    field: str = "text"


@dataclass(frozen=True)
class Prefix:
    """One word that ends in `*`, outside quotation marks."""

    texts: Texts
    field: str = "text"


@dataclass(frozen=True)
class Window:
    """In any form and order, with at most `reach` other words among them."""

    texts: Texts
    field: str
    reach: int


@dataclass(frozen=True)
class Near:
    """Each side has at most its reach of words between it and the next, in either order."""

    sides: tuple[Node, ...]
    reaches: tuple[int, ...]
    field: str


@dataclass(frozen=True)
class Not:
    part: Node


@dataclass(frozen=True)
class All:
    parts: tuple[Node, ...]


@dataclass(frozen=True)
class Either:
    parts: tuple[Node, ...]


Leaf = Words | Phrase | Prefix | Window | Near
Node = Leaf | Not | All | Either
EVERYTHING, NOTHING = All(()), Either(())


class SimilarQuery(NamedTuple):
    # Phrases, exclusions and labels, which a similar story must match too.
    required: Node
    # The plain words, which it need only resemble.
    words: list[str]


class _Token(NamedTuple):
    # The name of its group in _TOKEN, but an operator or a bracket is its own kind.
    kind: str
    text: str
    reach: int | None = None


def parse(typed: str, grouping: Grouping | None = None) -> Node:
    """Parse a query. NEAR binds tightest, then NOT, then AND (also where left out), then OR.

    Raises QueryError.
    """
    tokens = _tokens(typed)
    if grouping:
        tokens = list(_grouped(tokens, grouping))
    return _Parser(tokens).either("text", 0) or (NOTHING if typed.strip() else EVERYTHING)


def enclosed(typed: str) -> str:
    """Return a query in a form that keeps its meaning whatever is put after it.

    >>> enclosed('ferry OR "pay deal')
    '(ferry OR "pay deal")'
    >>> enclosed("ferry strike NOT")
    'ferry strike'
    """
    parts, depth, is_either = [], 0, False
    tokens = _tokens(typed)
    while tokens and tokens[-1].kind not in ("word", "phrase", ")"):
        tokens.pop()
    for kind, text, reach in tokens:
        if kind == ")" and not depth:
            continue
        depth += (kind == "(") - (kind == ")")
        is_either |= kind == "OR" and not depth
        slop = "" if reach is None else f"~{reach}"
        forms = {"phrase": f'"{text}"{slop} ', "field": f"{text}:", "minus": "-", "(": "("}
        # A last word such as "title:" would become a field.
        word = text.rstrip(":").lower() if text.endswith(":") else text
        parts.append(forms.get(kind, f"{word} "))
    whole = ("".join(parts) + ")" * depth).replace(" )", ")").strip()
    return f"({whole})" if is_either else whole


def positive_leaves(node: Node, is_negated: bool = False) -> Iterator[Leaf]:
    """Yield the parts of a query whose words a matching story has, rather than lacks."""
    match node:
        case Not(part):
            yield from positive_leaves(part, not is_negated)
        case All(parts) | Either(parts):
            for part in parts:
                yield from positive_leaves(part, is_negated)
        case _ if not is_negated and node.field in TEXT_FIELDS:
            yield node


def mentions_field(node: Node, field: str) -> bool:
    match node:
        case Not():
            return False
        case All(parts) | Either(parts):
            return any(mentions_field(part, field) for part in parts)
    return node.field == field


def split_for_similar(node: Node) -> SimilarQuery:
    """Split a query into what a similar story must match and what it need only resemble."""
    match node:
        case Words(texts, "text"):
            return SimilarQuery(EVERYTHING, list(texts))
        case All(parts) | Either(parts):
            split = list(map(split_for_similar, parts))
            words = [word for part in split for word in part.words]
            return SimilarQuery(type(node)(tuple(part.required for part in split)), words)
    return SimilarQuery(node, [])


def _tokens(typed: str) -> list[_Token]:
    tokens = []
    for match in _TOKEN.finditer(re.sub("[“”„«»]", '"', typed)):
        kind = next(name for name, text in match.groupdict().items() if text is not None)
        reach = match["slop"] or match["reach"]
        own = match[kind] if kind in ("operator", "bracket") else kind
        if kind not in ("word", "phrase") or _has_terms(match[kind]):
            tokens.append(_Token(own, match[kind], int(reach) if reach else None))
    if all(token.kind in ("AND", "OR", "NOT", "near") for token in tokens):
        return [_Token("word", token.text.lower()) for token in tokens]
    return tokens


def _grouped(tokens: list[_Token], grouping: Grouping) -> Iterator[_Token]:
    """Make one token of the words that are one term, so that an operator takes them all."""
    for is_plain, run in groupby(tokens, lambda t: t.kind == "word" and "*" not in t.text):
        if is_plain:
            groups = grouping(tuple(token.text for token in run))
            yield from (_Token("word", " ".join(group)) for group in groups)
        else:
            yield from run


class _Parser:
    """Stray operators and brackets are passed over, and open ones are closed at the end."""

    def __init__(self, tokens: list[_Token]) -> None:
        self._tokens = tokens[::-1]

    def either(self, field: str, depth: int) -> Node | None:
        """Read as far as the bracket that closes this group."""
        if depth > DEEPEST:
            raise QueryError(f"Brackets can be at most {DEEPEST} deep.")
        groups: list[list[Node]] = [[]]
        adjoins = False
        while self._tokens and not (depth and self._take(")")):
            group, is_word = groups[-1], self._next == "word"
            if self._take("OR"):
                groups.append([])
            elif not self._take("AND", "near", ")") and (node := self._operand(field, depth)):
                is_plain = is_word and field == "text" and isinstance(node, Words)
                # Words side by side rank higher, so they are kept together.
                if adjoins and is_plain:
                    assert isinstance(group[-1], Words)
                    assert isinstance(node, Words)
                    node = replace(node, texts=group[-1].texts + node.texts)
                    group.pop()
                group.append(node)
                adjoins = is_plain
                continue
            adjoins = False
        options = [own[0] if len(own) == 1 else All(tuple(own)) for own in groups if own]
        return Either(tuple(options)) if len(options) > 1 else next(iter(options), None)

    def _operand(self, field: str, depth: int) -> Node | None:
        is_negated = False
        while token := self._take("NOT", "minus", "field"):
            if token.kind == "field":
                field = _FIELDS.get(token.text.lower(), field)
            else:
                is_negated = not is_negated
        node = self._chain(field, depth)
        return Not(node) if node and is_negated else node

    def _chain(self, field: str, depth: int) -> Node | None:
        first = self._primary(field, depth)
        if not first:
            return None
        sides, reaches = [first], []
        while near := self._take("near"):
            if self._next in ("NOT", "minus", "field"):
                raise _not_a_side()
            if side := self._primary(field, depth):
                sides.append(side)
                reaches.append(_reach(near, NEAR))
        if not reaches:
            return first
        if field not in TEXT_FIELDS or not all(_is_side(side, field) for side in sides):
            raise _not_a_side()
        return Near(tuple(sides), tuple(reaches), field)

    def _primary(self, field: str, depth: int) -> Node | None:
        if self._take("("):
            return self.either(field, depth + 1)
        if not (token := self._take("word", "phrase")):
            return None
        texts = tuple(filter(_has_terms, map(_checked, token.text.split())))
        if token.reach is not None:
            if field not in TEXT_FIELDS:
                raise QueryError(f"“~” works in the words and the headline, not after “{field}:”.")
            return Window(texts, field, _reach(token, 0))
        if token.kind == "phrase":
            return Phrase(texts, field)
        if texts == ("*",) and field in TEXT_FIELDS:
            return EVERYTHING
        return Prefix(texts, field) if texts[-1].endswith("*") else Words(texts, field)

    @property
    def _next(self) -> str:
        return self._tokens[-1].kind if self._tokens else ""

    def _take(self, *kinds: str) -> _Token | None:
        return self._tokens.pop() if self._next in kinds else None


def _checked(text: str) -> str:
    """Return a word without the punctuation after its `*`."""
    start, star, rest = text.partition("*")
    if any(map(str.isalnum, rest)):
        raise QueryError(f"“{text}” has a * before its end. A * can only end a word, as in harb*.")
    return start + star if any(map(str.isalnum, start)) else star


def _reach(token: _Token, usual: int) -> int:
    if (token.reach or 0) > FURTHEST:
        raise QueryError(f"Words can be sought at most {FURTHEST} words apart.")
    return usual if token.reach is None else token.reach


def _is_side(node: Node, field: str) -> bool:
    if isinstance(node, Either):
        return all(_is_side(part, field) for part in node.parts)
    return isinstance(node, Leaf) and node.field == field


def _not_a_side() -> QueryError:
    return QueryError(
        "Each side of NEAR must be a word, a phrase, or several of them with OR in brackets. "
        "Put NOT, AND and fields outside it, as in title:(pay NEAR/3 deal) NOT strike."
    )


def _has_terms(text: str) -> bool:
    return "*" in text or any(map(str.isalnum, text))
