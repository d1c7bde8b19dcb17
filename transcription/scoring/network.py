"""A transcript as a network of normalised words, in which alternatives are parallel paths."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from transcription.formats.scripts import Part, Utterance
from transcription.scoring.normalisers import get_normaliser

START = 0
# "[music]", "(laughs)" and a caption's "ANNA:" may or may not have been said.
_ASIDE = re.compile(r"\[([^\[\]]{0,200})\]|\(([^()]{0,200})\)")
_SPEAKER = re.compile(r"(?:^|(?<=>> )|(?<=- ))([A-Z][A-Z.' ]{1,30}):(?=\s|$)")


class Source(NamedTuple):
    """A word as it was written, and the utterance that it is in."""

    text: str
    utterance: Utterance | None


@dataclass
class Network:
    """A list for each property of an arc. Every arc comes after those that lead to it."""

    # Blank for the start, and for an alternative of no words.
    texts: list[str] = field(default_factory=lambda: [""])
    before: list[tuple[int, ...]] = field(default_factory=lambda: [()])
    sources: list[Source] = field(default_factory=lambda: [Source("", None)])
    optional: set[int] = field(default_factory=set)
    ends: tuple[int, ...] = (START,)
    # The arcs that a path can go around, and the most of them in one choice.
    in_choices: set[int] = field(default_factory=set)
    longest_choice: int = 0

    def add(self, texts: list[str], sources: list[Source]) -> None:
        """Append a chain of words after the network's current ends."""
        if texts:
            first = len(self.texts)
            self.before += [self.ends, *((n,) for n in range(first, first + len(texts) - 1))]
            self.texts += texts
            self.sources += sources
            self.ends = (len(self.texts) - 1,)


class NetworkBuilder:
    def __init__(self, normaliser: str, language: str) -> None:
        self._normalise, self._is_literal = (
            get_normaliser(normaliser, language),
            normaliser == "none",
        )

    def __call__(self, utterances: Iterable[Utterance]) -> Network:
        """Normalise the utterances, and return them as one network."""
        network = Network()
        self._extend(
            network, ((part, u) for u in utterances for part in self._with_asides(u.parts))
        )
        return network

    def _extend(self, network: Network, parts: Iterable[tuple[Part, Utterance]]) -> None:
        # Plain text is normalised in whole runs, since a number may go on in the next utterance.
        for is_plain, run in groupby(parts, lambda pair: isinstance(pair[0], str)):
            if is_plain:
                self._add_words(
                    network, [Source(w, u) for text, u in run for w in str(text).split()]
                )
                continue
            for part, utterance in run:
                if isinstance(part, dict):
                    first = len(network.texts)
                    self._add_words(network, [Source(part["optional"], utterance)])
                    network.optional.update(range(first, len(network.texts)))
                    continue
                branch_point, first = network.ends, len(network.texts)
                ends: list[int] = []
                for option in part:
                    network.ends = branch_point
                    self._extend(network, ((inner, utterance) for inner in option))
                    if network.ends == branch_point:
                        network.add([""], [Source("", utterance)])
                    ends += network.ends
                network.ends = tuple(ends)
                network.in_choices.update(range(first, len(network.texts)))
                network.longest_choice = max(network.longest_choice, len(network.texts) - first)

    def _add_words(self, network: Network, written: list[Source]) -> None:
        texts = self._normalise(" ".join(word for word, _ in written))
        if self._is_literal:
            network.add(texts, written)
            return
        # A normaliser joins, splits and drops words, so each result is traced back by alignment.
        bare = [word.lower().strip('.,;:?!"“”') for word, _ in written]
        sources: list[Source] = []
        for _, a, b, c, d in Levenshtein.opcodes(bare, texts).as_list():
            sources += (
                written[min(a + n * (b - a) // (d - c), len(written) - 1)] for n in range(d - c)
            )
        network.add(texts, sources)

    def _with_asides(self, parts: list[Part]) -> Iterator[Part]:
        for part in parts:
            if self._is_literal or not isinstance(part, str) or not re.search(r"[\[(:]", part):
                yield part
                continue
            at = 0
            for aside in _ASIDE.finditer(part := _SPEAKER.sub(r"[\1]", part)):
                yield from (part[at : aside.start()], [[aside[1] or aside[2] or ""], []])
                at = aside.end()
            yield part[at:]
