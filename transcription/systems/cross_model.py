"""ROVER and time rescoring over the transcripts of different acoustic models.

Their chunks, tokens and scores have nothing in common, so they meet on the recording's clock, with
the words' confidences in place of acoustic scores. The first transcript leads: it wins ties, and
gives the spelling, punctuation and times of every word that it agrees with.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from math import log
from statistics import fmean
from typing import NamedTuple

from transcription.languages import Language
from transcription.recognisers.output import Arc, WordPath, words_of
from transcription.systems.evidence import Knowledge
from transcription.systems.lattice import Lattice
from transcription.systems.network import key_of
from transcription.systems.rover import rover
from transcription.words import Hypothesis, Seconds, in_strict_order, middle, text_of, within

# Models put the middle of one word up to this far apart.
TOLERANCE: Seconds = 0.4
# Where they agree on none of this many words, they are not reading the same speech.
LONGEST_REGION = 30
# Beside the leader's confidences, the others' count this much.
FOLLOWER_WEIGHT = 0.8
# The confidence of a model that heard no word.
EMPTY_CONFIDENCE = 0.7
# In a vote, the share of number beside confidence.
FREQUENCY_WEIGHT = 0.5
# In time rescoring, the scale of the log of a reading's support, beside the language models.
SUPPORT_WEIGHT = 4

# What each model heard between two words on which they all agree, the leader's first.
Region = list[Hypothesis]


class Combination(NamedTuple):
    summary: str
    combine: Callable[[Sequence[Hypothesis], Knowledge], Hypothesis]


def rover_of_models(transcripts: Sequence[Hypothesis], knowledge: Knowledge) -> Hypothesis:
    """Keep what all the models heard, and vote on the rest word by word."""
    words: Hypothesis = []
    for leader, *others in _regions(transcripts, knowledge.language):
        weighted = [
            [word._replace(confidence=FOLLOWER_WEIGHT * word.confidence) for word in reading]
            for reading in others
        ]
        words += (
            rover([leader, *weighted], FREQUENCY_WEIGHT, EMPTY_CONFIDENCE) if others else leader
        )
    return in_strict_order(words)


def time_rescoring_of_models(transcripts: Sequence[Hypothesis], knowledge: Knowledge) -> Hypothesis:
    """Join the transcripts where their words coincide, and take the best way through."""
    edges = (
        _edge(number, reading, region)
        for number, region in enumerate(_regions(transcripts, knowledge.language))
        for reading in region
    )
    # Confidences hold no model's own prior to take off.
    scorer = replace(knowledge.scorer, weights=knowledge.weights.without_prior())
    return in_strict_order(words_of(Lattice(edges).best_path(scorer)))


def _edge(node: int, reading: Hypothesis, region: Region) -> WordPath:
    """Return a reading as an edge from a node to the next, scored by the models that heard it."""
    support = sum(
        _confidence(other) * (FOLLOWER_WEIGHT if rank else 1)
        for rank, other in enumerate(region)
        if text_of(other) == text_of(reading)
    )
    score = Arc(node, node + 1, None, SUPPORT_WEIGHT * log(max(support, 1e-3)))
    return (score, *(Arc(node, node + 1, word, 0) for word in reading))


def _regions(transcripts: Sequence[Hypothesis], language: Language) -> Iterator[Region]:
    """Cut the transcripts into regions. One that needs no settling has only the leader's words."""
    for region in _between_anchors(transcripts):
        if len(region) > 1 and max(map(len, region)) <= LONGEST_REGION:
            readings = _spelt_alike(region, language)
            yield readings if len(set(map(text_of, readings))) > 1 else region[:1]
        else:
            yield region[:1]


def _between_anchors(transcripts: Sequence[Hypothesis]) -> Iterator[Region]:
    """Yield in turn what each model heard before a word that all share, and then that word."""
    done = [0] * len(transcripts)
    for place, word in enumerate(transcripts[0]):
        places = [place]
        for words, first in zip(transcripts[1:], done[1:], strict=True):
            near = within(words, middle(word) - TOLERANCE, middle(word) + TOLERANCE)
            same = (
                n
                for n in range(max(near.start, first), near.stop)
                if key_of(words[n]) == key_of(word)
            )
            places += list(same)[:1]
        if len(places) == len(transcripts):
            yield [words[a:b] for words, a, b in zip(transcripts, done, places, strict=True)]
            yield [[word]]
            done = [n + 1 for n in places]
    yield [words[first:] for words, first in zip(transcripts, done, strict=True)]


def _spelt_alike(region: Region, language: Language) -> Region:
    """Give readings that are said alike, such as "40%" and "forty percent", the first's words."""
    firsts: dict[tuple[str, ...], Hypothesis] = {}
    readings = []
    for reading in region:
        first = firsts.setdefault(tuple(language.spoken_words(text_of(reading))), reading)
        confidence = _confidence(reading)
        readings.append(
            first if first is reading else [w._replace(confidence=confidence) for w in first]
        )
    return readings


def _confidence(reading: Hypothesis) -> float:
    return fmean(word.confidence for word in reading) if reading else EMPTY_CONFIDENCE


COMBINATIONS = {
    "rover": Combination("the models vote word by word", rover_of_models),
    "time-rescoring": Combination(
        "the best path through the models' words, by confidence and the language models",
        time_rescoring_of_models,
    ),
}
