"""Generated queries over generated stories find just what a plain scan finds."""

import random
from itertools import permutations
from typing import NamedTuple

import pytest

from bnsite.archive.models import Story
from bnsite.search import effort, proximity
from bnsite.search.syntax import QueryError, enclosed
from tests.support.searching import search

# Each word's spellings, and its stem.
WORDS = [
    (["kill"], "kill"),
    (["killed"], "kill"),
    (["killer"], "killer"),
    (["people"], "people"),
    (["the"], "the"),
    (["trump"], "trump"),
    (["biden"], "biden"),
    (["defence", "defense"], "defence"),
    (["UK", "U.K."], "uk"),
    (["Ødegård", "odegard"], "odegard"),
]
FORM = {spelling: spellings[0] for spellings, _ in WORDS for spelling in spellings}
STEM = {spelling: stem for spellings, stem in WORDS for spelling in spellings}
PREFIXES = {
    "kil*": {"kill", "killed", "killer"},
    "kille*": {"killed", "killer"},
    "t*": {"the", "trump"},
    "peop*": {"people"},
    "defenc*": {"defence"},
    "od*": {"Ødegård"},
    "zz*": set(),
}
CHANNELS = ["Radio North", "Radio North East", ""]


class Said(NamedTuple):
    pk: int
    # Its words, and those of a headline that a person wrote.
    parts: list[list[str]]
    channel: str


def fits(typed, word, is_exact):
    if typed.endswith("*"):
        return FORM[word] in PREFIXES[typed]
    return FORM[word] == FORM[typed] if is_exact else STEM[word] == STEM[typed]


def spans(node, words):
    """Return the (first, last) of each run of words that takes part in a match."""
    kind, *rest = node
    if kind in ("word", "phrase"):
        (texts,) = rest
        return {
            (at, at + len(texts) - 1)
            for at in range(len(words) - len(texts) + 1)
            if all(fits(t, words[at + n], kind == "phrase") for n, t in enumerate(texts))
        }
    if kind == "or":
        return {span for part in rest[0] for span in spans(part, words)}
    if kind == "window":
        texts, reach = rest
        hits = [at for at, word in enumerate(words) if any(fits(t, word, False) for t in texts)]
        return {
            (at, at)
            for first in hits
            for near in [[at for at in hits if 0 <= at - first < len(texts) + reach]]
            if any(
                all(fits(t, words[at], False) for t, at in zip(texts, chosen, strict=True))
                for chosen in permutations(near, len(texts))
            )
            for at in near
        }
    sides, reaches = rest
    paths = [[span] for span in spans(sides[0], words)]
    for side, reach in zip(sides[1:], reaches, strict=True):
        paths = [
            [*path, span]
            for span in spans(side, words)
            for path in paths
            if 0 <= max(span[0] - path[-1][1], path[-1][0] - span[1]) - 1 <= reach
        ]
    return {span for path in paths for span in path}


def is_match(node, story):
    match node:
        case ("not", part):
            return not is_match(part, story)
        case ("and", parts):
            return all(is_match(part, story) for part in parts)
        case ("or", parts):
            return any(is_match(part, story) for part in parts)
        case ("channel", name):
            return story.channel == name
        case ("title", part):
            return len(story.parts) == 2 and bool(spans(part, story.parts[1]))
    return any(spans(node, words) for words in story.parts)


def typed(node, is_side=False):
    match node:
        case ("word", texts):
            return texts[0]
        case ("phrase", texts):
            return f'"{" ".join(texts)}"'
        case ("window", texts, reach):
            return f'"{" ".join(texts)}"~{reach}'
        case ("near", sides, reaches):
            links = zip(reaches, sides[1:], strict=True)
            text = typed(sides[0], True) + "".join(f" NEAR/{r} {typed(s, True)}" for r, s in links)
            return f"({text})" if is_side else text
        case ("not", part):
            return f"NOT {typed(part)}"
        case ("and", parts):
            return f"({' '.join(map(typed, parts))})"
        case ("or", parts):
            return f"({' OR '.join(map(typed, parts))})"
        case ("channel", name):
            return f'channel:"{name}"'
    return f"title:({typed(node[1])})"


def some_side(draw, depth):
    def texts(count):
        return [draw.choice([*FORM, *FORM, *PREFIXES]) for _ in range(count)]

    def sides():
        return [some_side(draw, depth - 1) for _ in range(draw.choice([2, 2, 3]))]

    kind = draw.choice(["word", "word", "phrase", "window", *["or", "near", "near"] * (depth > 0)])
    if kind == "near":
        own = sides()
        return kind, own, [draw.randrange(5) for _ in own[1:]]
    if kind == "window":
        return kind, texts(draw.randint(2, 3)), draw.randrange(4)
    return kind, sides() if kind == "or" else texts(1 if kind == "word" else draw.randint(1, 3))


def some_query(draw, depth=2):
    kind = draw.choice(["side", "side", "channel", *["and", "or", "not"] * (depth > 0)])
    if kind in ("and", "or"):
        return kind, [some_query(draw, depth - 1) for _ in range(2)]
    if kind == "not":
        return kind, some_query(draw, depth - 1)
    return (kind, draw.choice(CHANNELS[:2])) if kind == "channel" else some_side(draw, 2)


@pytest.fixture
def stories(transcribed):
    draw, made = random.Random(0), []
    for channel in CHANNELS:
        texts = [draw.choices(list(FORM), k=draw.randint(1, 14)) for _ in range(25)]
        recording = transcribed(*map(" ".join, texts), channel=channel)
        for story, words in zip(recording.stories.order_by("start"), texts, strict=True):
            headline = draw.choices(list(FORM), k=3)
            Story.objects.filter(pk=story.pk).update(title=" ".join(headline), is_renamed=True)
            made.append(Said(story.pk, [words, headline], channel))
    return made


def found(query):
    results = search(query)
    ids = {content.story for content in results.matches(1000)}
    assert results.total == search(query).total == len(ids)
    return ids


@pytest.mark.parametrize("most_phrases", [proximity.MOST_PHRASES, 0], ids=["indexed", "read"])
def test_generated_queries_equal_a_plain_scan(stories, monkeypatch, most_phrases):
    monkeypatch.setattr(proximity, "MOST_PHRASES", most_phrases)
    monkeypatch.setattr(proximity, "BYTES_AT_ONCE", 3000)
    draw, counts = random.Random(most_phrases), []
    for number in range(250):
        node = some_query(draw) if number % 9 else ("title", some_side(draw, 1))
        expected = {story.pk for story in stories if is_match(node, story)}
        assert found(typed(node)) == expected, typed(node)
        counts.append(len(expected))
    assert sum(0 < count < len(stories) for count in counts) > len(counts) / 2


def test_a_term_that_is_added_narrows_the_whole_query(stories):
    draw = random.Random(1)
    pieces = [*FORM, "OR", "OR", "AND", "NOT", "NEAR/2", "(", ")", '"', "kil*", "title:", "-"]
    with_trump, compared = found("trump"), 0
    for _ in range(300):
        query = " ".join(["people", *draw.choices(pieces, k=draw.randrange(6))])
        try:
            before = found(query)
        except QueryError:
            continue
        assert found(f"{enclosed(query)} trump") == before & with_trump, query
        compared += 1
    assert compared > 250


def test_a_query_that_would_take_too_long_is_refused_until_it_is_narrowed(
    journalist, stories, monkeypatch
):
    monkeypatch.setattr(effort, "MOST", 400)
    broad = "t* NEAR/9 kil* NEAR/9 people"

    refused = journalist.get("/", {"q": broad})

    assert refused.status_code == 400
    assert "would take too long" in refused.text
    assert journalist.get("/", {"q": f'{broad} channel:"Radio North"'}).status_code == 200
    assert journalist.get("/", {"q": broad, "channel": "Radio North"}).status_code == 200
