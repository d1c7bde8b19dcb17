"""What was typed in the search box, as a tree. Nothing that can be typed is an error."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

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
    | (?P<word>[()]|[^\s()"]+)""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Words:
    """Each must occur, in any of its forms."""

    texts: tuple[str, ...]
    field: str = "text"


@dataclass(frozen=True)
class Phrase:
    """These very words in this order. A word that ends in `*` is a prefix."""

    texts: tuple[str, ...]
    field: str = "text"


@dataclass(frozen=True)
class Near:
    """In any form and order, with at most `reach` other words among them."""

    texts: tuple[str, ...]
    field: str
    reach: int


@dataclass(frozen=True)
class Not:
    part: "Node"


@dataclass(frozen=True)
class All:
    parts: tuple["Node", ...]


@dataclass(frozen=True)
class Either:
    parts: tuple["Node", ...]


Leaf = Words | Phrase | Near
Node = Leaf | Not | All | Either
EVERYTHING = All(())


class SimilarQuery(NamedTuple):
    # Phrases, exclusions and labels, which a similar story must match too.
    required: Node
    # The plain words, which it need only resemble.
    words: list[str]


def parse(typed: str) -> Node:
    """Parse a query. NOT binds tightest, then AND (also where it is left out), then OR."""
    tokens = list(_TOKEN.finditer(re.sub("[“”„«»]", '"', typed)))
    if all(token["word"] in ("AND", "OR", "NOT") or token["near"] for token in tokens):
        return Words(tuple(typed.split())) if tokens else EVERYTHING
    node = _either(tokens[::-1], "text", 0)
    return node or Words(tuple(typed.split()))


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


def _either(tokens: list[re.Match[str]], field: str, depth: int) -> Node | None:
    """`tokens` are reversed, and are used up as far as the bracket that closes this group."""
    groups: list[list[Node]] = [[]]
    near, is_negated, own_field, adjoins = None, False, field, False
    while tokens:
        token, group = tokens.pop(), groups[-1]
        word, node = token["word"], None
        if word == ")" and depth:
            break
        if word == "OR":
            groups.append([])
        elif word == "NOT" or token["minus"]:
            is_negated = not is_negated
        elif token["field"]:
            own_field = _FIELDS.get(token["field"].lower(), field)
        elif token["near"]:
            near = min(int(token["reach"] or NEAR), FURTHEST)
        elif word == "(":
            node = _either(tokens, own_field, depth + 1) if depth < DEEPEST else None
        elif word != "AND":
            node = _leaf(token, own_field)
        if node is None:
            adjoins = False
            continue
        last = group[-1] if group else None
        if is_negated:
            group.append(Not(node))
        elif near is not None and isinstance(last, Leaf) and isinstance(node, Leaf):
            group[-1:] = _near(last, node, near)
        elif adjoins and word != "(" and isinstance(last, Words) and isinstance(node, Words):
            # Kept together, since "twenty five" is one term.
            group[-1] = replace(last, texts=last.texts + node.texts)
        else:
            group.append(node)
        adjoins = own_field == field == "text" and word != "("
        near, is_negated, own_field = None, False, field
    options = [own[0] if len(own) == 1 else All(tuple(own)) for own in groups if own]
    return Either(tuple(options)) if len(options) > 1 else next(iter(options), None)


def _leaf(token: re.Match[str], field: str) -> Leaf | None:
    texts = tuple(text for text in (token["word"] or token["phrase"]).split() if _has_terms(text))
    if not texts:
        return None
    if token["slop"]:
        return Near(texts, field, min(int(token["slop"]), FURTHEST))
    return Words(texts, field) if token["word"] and texts[0][-1] != "*" else Phrase(texts, field)


def _near(left: Leaf, right: Leaf, reach: int) -> list[Node]:
    """A phrase on either side must still occur as it is."""
    rest: list[Node] = [side for side in (left, right) if isinstance(side, Phrase)]
    if isinstance(left, Words) and len(left.texts) > 1:
        rest.append(replace(left, texts=left.texts[:-1]))
        left = replace(left, texts=left.texts[-1:])
    return [*rest, Near(left.texts + right.texts, left.field, reach)]


def _has_terms(text: str) -> bool:
    return any(map(str.isalnum, text))
