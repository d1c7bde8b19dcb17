"""Weigh the names of other texts for a passage, by who wrote them and by how near they are."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from math import log

from transcription.languages import Language
from transcription.languages.base import bare_words
from transcription.lm.glossary import Name
from transcription.lm.names.likeness import ALIKE, are_one_name, distance, key_of
from transcription.lm.names.mentions import Mention, find_mentions, is_rare
from transcription.words import Hypothesis, Origin

# How likely a name is to be spelt right, by where it comes from. What was put in for its sound is
# not trusted at all, or a name would confirm itself.
TRUST = {Origin.CORRECTED: 0.9, Origin.SCRIPT: 0.8, Origin.RECOGNISED: 0.2, Origin.REPAIRED: 0}
# A recognised name counts only from this confidence.
SURE = 0.8
# More than one hearing is worth. However many agree, they stay below any name that was written.
LEAST_WEIGHT, MOST_HEARD = 0.25, 0.4
MOST_NAMES = 100
# A subject is this many of a text's words. A passage that has this share of them is on it.
TERMS, SAME_SUBJECT = 20, 0.3
COMMONEST_TERM = 3e-4
# Nearness in date halves in this many days.
HALF_LIFE = 14


@dataclass(frozen=True)
class Source:
    """An article, or a story of another recording."""

    # Each with its trust.
    names: Mapping[str, float]
    subject: Sequence[str]
    day: date | None = None


@dataclass(frozen=True)
class Archive:
    """Where a recording's names may be gathered, besides the domain text."""

    # Given the words that were first heard in a passage, returns sources that may be near it.
    sources_near: Callable[[Sequence[str]], Iterable[Source]] = lambda texts: ()
    # When the recording went out.
    day: date | None = None
    # The recognised spellings that a person has turned down.
    refused: frozenset[str] = field(default_factory=frozenset)


def source_of(words: Hypothesis, language: Language, day: date | None = None) -> Source:
    """Return what a text has to teach."""
    texts = [word.text for word in words]
    names: dict[str, float] = {}
    for mention in find_mentions(texts, language):
        if trust := trust_in(mention, words, language):
            names[mention.text] = max(trust, names.get(mention.text, 0))
    return Source(names, subject_of(texts, language), day)


def trust_in(mention: Mention, words: Hypothesis, language: Language) -> float:
    """Return the trust in the least trusted of a name's rare words."""
    own = zip(mention.text.split(), words[mention.first : mention.last], strict=True)
    return min(
        0 if word.origin == Origin.RECOGNISED and word.confidence < SURE else TRUST[word.origin]
        for text, word in own
        if is_rare(text, language)
    )


def subject_of(texts: Iterable[str], language: Language) -> list[str]:
    """Return the stems of the words that a text repeats and the language seldom uses."""
    scores: Counter[str] = Counter()
    for word in bare_words(" ".join(texts)):
        frequency = language.frequencies.get(word, 0)
        if language.is_noun(word) and frequency < COMMONEST_TERM:
            scores[language.stem(word)] += round(-log(max(frequency, 1e-6)))
    return [stem for stem, _ in scores.most_common(TERMS)]


def weighed_names(
    sources: Iterable[Source], heard: Sequence[str], archive: Archive, language: Language
) -> list[Name]:
    """Return the names that a passage is likeliest to hold, the heaviest first."""
    stems = {language.stem(word) for word in bare_words(" ".join(heard))}
    written: dict[str, float] = defaultdict(float)
    recognised: dict[str, float] = defaultdict(float)
    # A story that is aired again is heard again in the same way, which proves nothing.
    distinct = {(frozenset(one.subject), frozenset(one.names.items())): one for one in sources}
    for source in distinct.values():
        near = _nearness(source, stems, archive.day)
        for text, trust in source.names.items():
            weights = written if trust > TRUST[Origin.RECOGNISED] else recognised
            weights[text] += (1 - weights[text]) * trust * near
    spelt = defaultdict(list)
    for text in written:
        spelt[key_of(text, language)].append(text.split()[-1])

    def is_misspelt(text: str) -> bool:
        last, others = text.split()[-1], spelt[key_of(text, language)]
        return last not in others and any(distance(o, last, language) <= ALIKE for o in others)

    weights = {
        text: min(weight, MOST_HEARD)
        for text, weight in recognised.items()
        if weight >= LEAST_WEIGHT and text not in archive.refused and not is_misspelt(text)
    }
    weights |= {text: max(weight, weights.get(text, 0)) for text, weight in written.items()}
    mistakable = _surnames_of_others(weights, heard, language)
    names = [
        Name(text, weight=round(min(weight, TRUST[Origin.CORRECTED]), 2))
        for text, weight in weights.items()
        if weight >= LEAST_WEIGHT and text.split()[-1] not in mistakable
    ]
    return sorted(names, key=lambda name: (-name.weight, name.text))[:MOST_NAMES]


def _surnames_of_others(names: Iterable[str], heard: Sequence[str], language: Language) -> set[str]:
    """Return the surnames that sound like one here which is only ever said of somebody else."""
    said = defaultdict(set)
    for mention in find_mentions(heard, language):
        if " " in mention.text:
            said[key_of(mention.text, language)].add(mention.text)
    is_meant: dict[str, bool] = defaultdict(bool)
    for name in (name for name in names if " " in name):
        last = name.split()[-1]
        for other in said[key_of(name, language)]:
            if other.split()[-1] != last and are_one_name(last, other, language):
                is_meant[last] |= are_one_name(name, other, language)
    return {last for last, own in is_meant.items() if not own}


def _nearness(source: Source, stems: set[str], day: date | None) -> float:
    """Return from 0 to 1. The same subject counts at any date; the same day, for any subject."""
    shared = len(stems.intersection(source.subject)) / max(len(source.subject), 1)
    subject = min(shared / SAME_SUBJECT, 1) ** 2
    if not (day and source.day):
        return 0.9 * subject
    recency = 0.5 ** (abs((day - source.day).days) / HALF_LIFE)
    return float(subject * (0.7 + 0.3 * recency) + (1 - subject) * 0.4 * recency)
