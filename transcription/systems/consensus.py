"""Consensus decoding (Mangu, Brill and Stolcke 2000) over both searches' n-best lists."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from math import exp

from transcription.recognisers.output import best_path, texts_of, words_of
from transcription.systems.evidence import Evidence
from transcription.systems.network import Slot, key_of, word_network
from transcription.words import Hypothesis, Word

# A hypothesis this far behind the best cannot change any slot.
NEGLIGIBLE = 6


def consensus(evidence: Evidence) -> list[Hypothesis]:
    """Choose the words of least expected error over both searches' n-best lists."""
    scorer = evidence.knowledge.scorer
    results = []
    for searches in evidence.searches():
        words: Hypothesis = []
        for index, lists in enumerate(zip(*searches, strict=True)):
            pool = list({texts_of(c.path): c.path for nbest in lists for c in nbest}.values())
            after = texts_of(best_path(searches[0][index + 1 : index + 3]))
            scores = scorer.compare(pool, [word.text for word in words[-2:]], after)
            words += least_risk(list(zip(map(words_of, pool), scores, strict=True)))
        results.append(words)
    return results


def least_risk(
    scored: Sequence[tuple[Hypothesis, float]], weight: Callable[[str], float] = lambda word: 1
) -> Hypothesis:
    """Choose the words of least expected error, where an error costs its heavier word's weight."""
    ranked = sorted(scored, key=lambda pair: -pair[1])
    _, best = ranked[0]
    ranked = [(words, score) for words, score in ranked if score > best - NEGLIGIBLE]
    masses = [exp(score - best) for _, score in ranked]
    posteriors = [mass / sum(masses) for mass in masses]
    slots = word_network([words for words, _ in ranked])
    return [word for slot in slots if (word := _safest(slot, posteriors, weight))]


def _safest(slot: Slot, posteriors: list[float], weight: Callable[[str], float]) -> Word | None:
    shares: dict[str | None, float] = defaultdict(float)
    for entry, posterior in zip(slot, posteriors, strict=True):
        shares[key_of(entry)] += posterior

    def risk(entry: Word | None) -> float:
        chosen = key_of(entry)
        return sum(
            share * max(weight(key) for key in (truth, chosen) if key)
            for truth, share in shares.items()
            if truth != chosen
        )

    word = min(slot, key=risk)
    return word._replace(confidence=min(1, shares[key_of(word)])) if word else None
