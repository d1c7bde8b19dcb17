"""ROVER (Fiscus 1997), with the vote that NIST's tool calls avgconf."""

from collections.abc import Iterator, Sequence
from math import exp, inf
from statistics import fmean

from transcription.recognisers.output import NBest, texts_of, words_of
from transcription.systems.evidence import Evidence
from transcription.systems.network import Slot, group_by_word, word_network
from transcription.words import Hypothesis, Seconds, Word

LONG_PAUSE: Seconds = 1


def rover_of_searches(evidence: Evidence) -> list[Hypothesis]:
    """Vote utterance by utterance, since both searches cut at the same pauses."""
    return [
        [
            word
            for lists in zip(*searches, strict=True)
            for word in rover([with_posteriors(nbest) for nbest in lists])
        ]
        for searches in evidence.searches()
    ]


def with_posteriors(nbest: NBest) -> Hypothesis:
    """Return the best words, each with its posterior in the n-best list as its confidence."""
    masses = [exp(candidate.score - nbest[0].score) for candidate in nbest]
    texts = [set(texts_of(candidate.path)) for candidate in nbest]

    def posterior(word: Word) -> float:
        shared = (mass for mass, own in zip(masses, texts, strict=True) if word.text in own)
        return sum(shared) / sum(masses)

    return [word._replace(confidence=posterior(word)) for word in words_of(nbest[0].path)]


def rover(
    hypotheses: Sequence[Hypothesis], frequency_weight: float = 0.5, empty_confidence: float = 0.5
) -> Hypothesis:
    """Align the hypotheses, then let each slot's entries vote by number and by confidence.

    >>> from transcription.words import text_of, untimed
    >>> text_of(rover([untimed(text) for text in ("x b c", "a y c", "a b z")]))
    'a b c'
    """
    slots = (slot for part in _between_silences(hypotheses) for slot in word_network(part))
    return [word for slot in slots if (word := _vote(slot, frequency_weight, empty_confidence))]


def _vote(slot: Slot, frequency_weight: float, empty_confidence: float) -> Word | None:
    def confidence(entries: Slot) -> float:
        return sum(entry.confidence if entry else empty_confidence for entry in entries)

    def score(entries: Slot) -> float:
        trust = confidence(entries) / (confidence(slot) or 1)
        return frequency_weight * len(entries) / len(slot) + (1 - frequency_weight) * trust

    winners = [word for word in max(group_by_word(slot).values(), key=score) if word]
    if not winners:
        return None
    return winners[0]._replace(
        start=fmean(word.start for word in winners),
        end=fmean(word.end for word in winners),
        confidence=fmean(word.confidence for word in winners),
    )


def _between_silences(hypotheses: Sequence[Hypothesis]) -> Iterator[list[Hypothesis]]:
    """Cut in each long pause of the first hypothesis that the others share a moment of."""
    done = [0] * len(hypotheses)
    for count, (start, end) in _pauses(hypotheses[0], 0):
        if end - start <= LONG_PAUSE:
            continue
        cuts = [count]
        for words, first in zip(hypotheses[1:], done[1:], strict=True):
            for cut, (opening, closing) in _pauses(words, first):
                if min(end, closing) > max(start, opening):
                    start, end = max(start, opening), min(end, closing)
                    cuts.append(cut)
                    break
        if len(cuts) == len(hypotheses):
            yield [words[a:b] for words, a, b in zip(hypotheses, done, cuts, strict=True)]
            done = cuts
    yield [words[first:] for words, first in zip(hypotheses, done, strict=True)]


def _pauses(words: Hypothesis, first: int) -> Iterator[tuple[int, tuple[Seconds, Seconds]]]:
    """Yield the pause after each word from `first` on, with the number of words before it."""
    if first == len(words):
        yield first, (0, inf)
    for count in range(first + 1, len(words) + 1):
        yield count, (words[count - 1].end, words[count].start if count < len(words) else inf)
