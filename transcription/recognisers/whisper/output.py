import itertools
import json
import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import astuple
from functools import cached_property
from math import exp, log, prod

import numpy as np
from rapidfuzz.distance import Levenshtein

from transcription.audio.chunks import Timeline
from transcription.languages.base import bare_words
from transcription.recognisers.output import AcousticOutput, Arc, WordPath, stored_form
from transcription.recognisers.whisper.branches import Branch
from transcription.words import Hypothesis, Seconds, Word, in_strict_order, text_of

EDIT_COST = 2.0
# A branch is close if it is at least a tenth as likely as the best words.
CLOSE = log(0.1)
# What a branch pays on top of its loss, so that a tie leaves Whisper's own words.
BRANCH_COST = 0.3


class WhisperOutput(AcousticOutput):
    """Whisper's best words, with branches around the doubtful ones. It has no frame scores."""

    def __init__(self, timeline: Timeline, words: Hypothesis, branches: Sequence[Branch]) -> None:
        self.timeline = timeline
        self.words = in_strict_order(words)
        self.branches = [branch for branch in branches if self._changes_words(branch)]
        closing = max([timeline.seconds, *(word.end for word in self.words)])
        self._nodes = [0.0, *(word.start for word in self.words[1:]), closing]

    @cached_property
    def greedy(self) -> WordPath:
        return tuple(
            Arc(self._nodes[n], self._nodes[n + 1], word, 0) for n, word in enumerate(self.words)
        )

    def close_paths(self) -> list[WordPath]:
        close = (branch for branch in self.branches if branch.acoustic > CLOSE)
        return [self.greedy, *(self._arcs(b.texts, b.first, b.last, b.acoustic) for b in close)]

    def utterances(self) -> list[list[WordPath]]:
        """Split the chunk into stretches, and return each one's paths, the greedy one first."""
        branches = [branch for branch in self.branches if not self._touches_figure(branch)]
        crossed = {n for branch in branches for n in range(branch.first + 1, branch.last)}
        edges = {n for branch in branches for n in (branch.first, branch.last)} - crossed
        cuts = sorted(edges | {0, len(self.words)})
        return [
            [
                self.greedy[first:last],
                *(
                    self.greedy[first : b.first]
                    + self._arcs(b.texts, b.first, b.last, b.acoustic - BRANCH_COST)
                    + self.greedy[b.last : last]
                    for b in branches
                    if first <= b.first < last
                ),
            ]
            for first, last in itertools.pairwise(cuts)
        ]

    def force_align(self, texts: Sequence[str], start: Seconds, end: Seconds) -> WordPath | None:
        first, last = bisect_left(self._nodes, start), bisect_left(self._nodes, end)
        if first == last or (self._nodes[first], self._nodes[last]) != (start, end):
            return None
        if [word.text for word in self.words[first:last]] == list(texts):
            return self.greedy[first:last]
        # Any other path can have at most the probability that the best one left over.
        sure = min(prod(word.confidence for word in self.words[first:last]), 0.9999)
        bound = min(0, log(1 - sure) - log(max(sure, 1e-9)))
        heard = "".join(word.text for word in self.words[first:last])
        edits = Levenshtein.distance(heard, "".join(texts), processor=_letters)
        return self._arcs(texts, first, last, bound - EDIT_COST * max(1, edits))

    def _changes_words(self, branch: Branch) -> bool:
        """Tell whether a branch changes more than punctuation, which a word model cannot score."""
        heard = text_of(self.words[branch.first : branch.last])
        return bare_words(heard) != bare_words(" ".join(branch.texts))

    def _touches_figure(self, branch: Branch) -> bool:
        """Tell whether a branch changes a figure or follows a currency sign.

        No text can say which figure is right, and a word model wants "dollars" after "$7 billion".
        """
        heard = text_of(self.words[branch.first : branch.last])
        near = text_of(self.words[max(branch.first - 2, 0) : branch.last])
        is_same = re.findall(r"\d+", heard) == re.findall(r"\d+", " ".join(branch.texts))
        return not is_same or bool(re.search("[$£€]", near))

    def _arcs(self, texts: Sequence[str], first: int, last: int, acoustic: float) -> WordPath:
        start, end = self._nodes[first], self._nodes[last]
        if not texts:
            return (Arc(start, end, None, acoustic),)
        heard = self.words[first:last]
        if len(texts) == len(heard):
            times = [(word.start, word.end) for word in heard]
        else:
            edges = np.linspace(heard[0].start, heard[-1].end, len(texts) + 1).round(3).tolist()
            times = list(itertools.pairwise(edges))
        confidence = min(word.confidence for word in heard) * exp(min(acoustic, 0))
        nodes = [start, *(opening for opening, _ in times[1:]), end]
        return tuple(
            Arc(nodes[n], nodes[n + 1], Word(text, *times[n], confidence), acoustic / len(texts))
            for n, text in enumerate(texts)
        )

    def arrays(self) -> dict[str, np.ndarray]:
        words = [stored_form(word) for word in self.words]
        document = json.dumps([words, [astuple(branch) for branch in self.branches]])
        return {"json": np.frombuffer(document.encode(), np.uint8)}

    @classmethod
    def restore(cls, timeline: Timeline, arrays: Mapping[str, np.ndarray]) -> WhisperOutput:
        words, branches = json.loads(arrays["json"].tobytes())
        branches = [
            Branch(first, last, tuple(texts), loss) for first, last, texts, loss in branches
        ]
        return cls(timeline, [Word(*word) for word in words], branches)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
