"""A story as the index holds it."""

import json
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from functools import cached_property
from typing import Any

import tantivy

from bnsite.archive.models import Recording, Story
from bnsite.search.analysis import Analysis, analyse, analyse_mixed, analyse_words, label_terms
from bnsite.search.positions import BREAK, Terms, pack_terms
from bnsite.search.syntax import FURTHEST
from bnsite.search.vocabulary import entries_of
from transcription.languages.base import bare_words
from transcription.words import Hypothesis, Origin, Seconds, in_commonest_language

# Runs of this many phones, across the gaps between words, find what was misheard, split or joined.
GRAM = 4
LABELS = ("channel", "programme", "name", "speaker", "topic", "kind")
# What is not a story stands lower in results or, if a person has said so, is left out.
LOW, HIDDEN = "low", "hidden"
# Fewer words than this may be the edge of another story's turn.
FEWEST_WORDS = 3
# These take up places, but are not indexed. They keep NEAR from reaching into a written headline.
_FILLER = "_"
_GAP = f"{_FILLER} " * (FURTHEST + 1)
EPOCH = datetime.fromtimestamp(0, UTC)
# A period's name -> its first day. Each is a field, which holds that day's ordinal.
PERIODS: dict[str, Callable[[date], date]] = {
    "day": lambda day: day,
    "week": lambda day: day - timedelta(day.weekday()),
    "month": lambda day: day.replace(day=1),
    "year": lambda day: day.replace(month=1, day=1),
}


def _schema() -> tantivy.Schema:
    schema = tantivy.SchemaBuilder()
    for name in ("story", "recording", "collection", "published", "newest", "oldest", *PERIODS):
        schema.add_integer_field(
            name, indexed=name in ("story", "recording", "collection"), fast=True
        )
    for name in ("airtime", "start", "end"):
        schema.add_float_field(name, fast=True)
    for name in ("language", *LABELS):
        schema.add_text_field(name, fast=True, tokenizer_name="raw", index_option="basic")
    for name in ("text", "title"):
        schema.add_text_field(name, tokenizer_name="terms")
        schema.add_text_field(f"{name}_forms", tokenizer_name="terms")
        schema.add_bytes_field(f"{name}_packed", stored=True)
    for name in (
        "text_spellings",
        "title_spellings",
        "vocabulary",
        *(f"{n}_terms" for n in LABELS),
    ):
        schema.add_text_field(name, tokenizer_name="whitespace", index_option="basic")
    schema.add_text_field("standing", tokenizer_name="raw", index_option="basic")
    schema.add_text_field("alternatives", tokenizer_name="whitespace", index_option="freq")
    schema.add_text_field("sounds", tokenizer_name="grams", index_option="freq")
    schema.add_bytes_field("content", stored=True)
    return schema.build()


SCHEMA = _schema()
TOKENIZERS = {
    "grams": tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.ngram(GRAM, GRAM)).build(),
    "terms": tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.whitespace())
    .filter(tantivy.Filter.custom_stopword([_FILLER]))
    .build(),
}


@dataclass(frozen=True)
class Content:
    """Kept in the index, so that a snippet needs no transcript."""

    story: int
    language: str
    texts: list[str]
    starts: list[Seconds]
    # [the number of a word, another word that it may have been].
    alternatives: list[tuple[int, str]]
    # A headline that a person wrote.
    title: str
    # [the number of a word, its language] where that is not the recording's.
    foreign: Sequence[tuple[int, str]]
    terms: Terms

    @classmethod
    def of(cls, document: tantivy.Document) -> Content:
        said = document["text_packed"][0].partition(BREAK)[0]
        return cls(*json.loads(document["content"][0]), terms=Terms(said))  # type: ignore[misc]

    @cached_property
    def analysis(self) -> Analysis:
        return analyse_mixed(self.texts, self.language, dict(self.foreign))


def documents(recording: Recording) -> Iterator[tantivy.Document]:
    stories = recording.stories_with_words()
    alternatives = _alternatives(recording)
    # The stories share out the whole recording, so that their airtime adds up to its length.
    edges = [0, *(story.start for story, _ in stories[1:]), recording.duration or 0]
    first = 0
    for n, (story, words) in enumerate(stories):
        own = [(at - first, text) for at, text in alternatives if first <= at < first + len(words)]
        first += len(words)
        airtime = max(edges[n + 1] - edges[n], 0) if recording.has_times else 0
        fields: dict[str, Any] = _text_fields(story, words, own, recording.language) | _dates(
            recording, n
        )
        names = sorted({name for own_kind in story.names.values() for name in own_kind})
        speakers = Counter(str(one) for one in recording.speakers_of(words) if one.name)
        labels = {
            "channel": [recording.channel],
            "programme": [recording.programme],
            "name": names,
            "speaker": [name for name, count in speakers.items() if count >= FEWEST_WORDS],
            "topic": [story.topic or ""],
            "kind": [story.kind],
        }
        for field, values in labels.items():
            fields[field] = list(filter(None, values))
            fields[f"{field}_terms"] = list(map(_label_terms, fields[field]))
        assert recording.published
        fields |= {
            "story": story.pk,
            "recording": recording.pk,
            "collection": recording.collection_id,
            "published": (recording.published - EPOCH) // timedelta(microseconds=1),
            "standing": _standing(story),
            "airtime": float(airtime),
            "start": float(story.start),
            "end": float(story.end),
        }
        yield tantivy.Document.from_dict(fields, SCHEMA)


def whole_label(terms: Sequence[str]) -> str:
    """Return the one index term that stands for all of a label."""
    return f"={'_'.join(terms)}"


def _label_terms(label: str) -> str:
    terms = label_terms(label)
    # A voice's name is the same name while it is only suggested.
    wholes = {whole_label(terms), whole_label(label_terms(label.removesuffix(" (suggested)")))}
    return " ".join([*terms, *wholes])


def _standing(story: Story) -> list[str]:
    if story.is_news:
        return []
    return [LOW, HIDDEN] if story.is_confirmed else [LOW]


def _text_fields(
    story: Story, words: Hypothesis, alternatives: list[tuple[int, str]], language: str
) -> dict[str, Any]:
    said, written = analyse_words(words, language), story.title if story.is_renamed else ""
    # A headline that is drawn from the story is in the language of most of it.
    of_title = "" if written or not said.foreign else in_commonest_language(words)[0]
    title = analyse(story.title.split(), of_title or language)
    parts = [said, title] if written else [said]
    starts, foreign = [word.start for word in words], list(said.foreign.items())
    content = [story.pk, language, said.texts, starts, alternatives, written, foreign]
    return {
        "language": list(dict.fromkeys([*said.languages, title.language])),
        **_term_fields("text", parts),
        **_term_fields("title", [title]),
        "vocabulary": " ".join(entries_of(said)),
        "sounds": ["".join(part.sounds) for part in parts],
        "alternatives": " ".join(
            stem for _, text in alternatives for stem in analyse([text], language).stems
        ),
        "content": json.dumps(content, separators=(",", ":")).encode(),
    }


def _term_fields(field: str, parts: list[Analysis]) -> dict[str, Any]:
    spellings = (word for part in parts for own in part.spellings for word in own)
    return {
        field: f" {_GAP}".join(" ".join(part.stems) for part in parts),
        f"{field}_forms": f" {_GAP}".join(" ".join(part.forms) for part in parts),
        f"{field}_spellings": " ".join(spellings),
        f"{field}_packed": BREAK.join(map(pack_terms, parts)),
    }


def _dates(recording: Recording, place: int) -> dict[str, int]:
    """Either sort puts unknown dates last, and a recording's stories in their order."""
    tie = (recording.pk % 2**21) << 10 | max(1023 - place, 0)
    if not recording.date:
        return {"newest": tie, "oldest": tie}
    clock = recording.time.hour * 60 + recording.time.minute if recording.time else 0
    minute = recording.date.toordinal() * 1440 + clock
    periods = {name: start(recording.date).toordinal() for name, start in PERIODS.items()}
    return periods | {"newest": minute << 31 | tie, "oldest": (2**31 - minute) << 31 | tie}


def _alternatives(recording: Recording) -> list[tuple[int, str]]:
    """The other systems' words, and the other spellings of a noun that was unified."""
    assert recording.transcript
    words = recording.words
    ends = [word.end for word in words]
    alternatives = [
        (bisect_left(ends, time), text) for time, text in recording.transcript.alternatives
    ]
    if clusters := recording.transcript.segmentation.nouns:
        forms = {word: [w for w, _ in c["counts"]] for c in clusters for word, _ in c["counts"]}
        alternatives += [
            (n, other)
            for n, word in enumerate(words)
            for bare in bare_words(word.text)
            for other in forms.get(bare, ())
            if other != bare
        ]
    # Where a person has said what the word is, it is no other.
    return [
        (n, text)
        for n, text in alternatives
        if n < len(words) and words[n].origin != Origin.CORRECTED
    ]
