"""Choose the boundaries that make each story's words most repetitive.

Each story draws its terms from a distribution of its own (Utiyama and Isahara 2001), and dynamic
programming finds the likeliest division. An unusually long pause makes a cut cheaper.
"""

from collections import Counter
from collections.abc import Sequence
from math import inf, log
from statistics import median

from segmentation.sentences import Sentence

# The chance that a story's next term is a new one is NOVELTY / (NOVELTY + its terms so far).
NOVELTY = 300
BOUNDARY_COST = 5
PAUSE_GAIN = 5
SHORTEST_WORDS = 25
LONGEST_SENTENCES = 120


def cohesion_boundaries(sentences: Sequence[Sentence]) -> list[int]:
    """The numbers of the sentences that start a story, other than the first."""
    everywhere = Counter(term for sentence in sentences for term in sentence.terms)
    total = everywhere.total() + 1000
    usual_pause = median(sentence.pause_before for sentence in sentences)
    best = [0.0] + [-inf] * len(sentences)
    came_from = [0] * len(best)
    for first, opening in enumerate(sentences):
        score = best[first] - BOUNDARY_COST
        score += PAUSE_GAIN * min(opening.pause_before - usual_pause, 2)
        counts: dict[str, int] = {}
        terms = words = 0
        for last, sentence in enumerate(sentences[first : first + LONGEST_SENTENCES], first + 1):
            for term in sentence.terms:
                seen = counts.get(term, 0)
                score += log((seen + NOVELTY * everywhere[term] / total) / (terms + NOVELTY))
                counts[term] = seen + 1
                terms += 1
            words += len(sentence.words)
            if words >= SHORTEST_WORDS and score > best[last]:
                best[last], came_from[last] = score, first
    boundaries = []
    last = len(sentences)
    while last := came_from[last]:
        boundaries.append(last)
    return boundaries[::-1]
