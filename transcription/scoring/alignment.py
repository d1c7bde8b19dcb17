"""Align two networks of words."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from transcription.scoring.band import band
from transcription.scoring.network import Network
from transcription.scoring.paths import ABSENT, EMPTY_GAP, GAP, OPTIONAL_GAP, Arcs, cheapest_path


class Step(NamedTuple):
    # "C" for correct, "S", "D" or "I".
    kind: str
    # The number of the reference's arc and of the hypothesis's, or ABSENT.
    row: int
    column: int


def align(reference: Network, hypothesis: Network) -> list[Step]:
    """Align two networks at the least cost.

    An omitted optional word is correct, as in sclite -D.
    """
    numbers = {"": 0}
    ref, hyp = (_arcs(network, numbers) for network in (reference, hypothesis))
    jump = 2 * max(reference.longest_choice, hypothesis.longest_choice) + 1
    avoidable = [reference.in_choices, hypothesis.in_choices]
    first, last = band(ref.words.tolist(), hyp.words.tolist(), avoidable, jump)

    steps = []
    for row, column in cheapest_path(ref, hyp, first, last, jump):
        one = reference.texts[row] if row > 0 else ""
        other = hypothesis.texts[column] if column > 0 else ""
        if one and other:
            steps.append(Step("C" if one == other else "S", row, column))
        elif one:
            steps.append(Step("C" if row in reference.optional else "D", row, ABSENT))
        elif other:
            steps.append(Step("C" if column in hypothesis.optional else "I", ABSENT, column))
    return steps


def _arcs(network: Network, numbers: dict[str, int]) -> Arcs:
    words = np.array([numbers.setdefault(text, len(numbers)) for text in network.texts])
    gaps = np.where(words == 0, EMPTY_GAP, GAP).astype(np.float32)
    gaps[list(network.optional)] = OPTIONAL_GAP
    befores = [*network.before, network.ends]
    edges = np.cumsum([0, *map(len, befores)])
    return Arcs(words, gaps, edges, np.fromiter(chain.from_iterable(befores), np.int64))
