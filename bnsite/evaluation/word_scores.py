"""One system's word errors, added up over the recordings."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from dataclasses import asdict, astuple, dataclass
from itertools import islice, pairwise
from typing import Any

import numpy as np

from bnsite.evaluation.plan import Trial
from transcription.languages import Language
from transcription.languages.base import bare_words
from transcription.languages.sentence_ends import ends_sentence
from transcription.phonetics.confusion import count_confusions
from transcription.scoring import measures
from transcription.scoring.measures import LONGEST_CONFUSION
from transcription.scoring.pairing import Pair, count_errors
from transcription.scoring.statistics import interval
from transcription.scoring.wer import WordErrors

# With fewer recordings than this, chance is judged on blocks of this many words.
ENOUGH_RECORDINGS, BLOCK = 10, 50
MOST_CONFUSIONS = 25
Weight = Callable[[str], float]


@dataclass
class _Tally:
    errors: int = 0
    words: int = 0

    def add(self, errors: int, words: int) -> None:
        self.errors += errors
        self.words += words

    @property
    def rate(self) -> float | None:
        return self.errors / self.words if self.words else None


class WordScores:
    def __init__(self) -> None:
        self.by_recording: list[WordErrors] = []
        self.conditions_by_recording: list[dict[str, _Tally]] = []
        # By recording and block.
        self.blocks: dict[tuple[int, int], _Tally] = defaultdict(_Tally)
        self.wrong: Counter[measures.Stretch] = Counter()
        self.said: Counter[str] = Counter()
        self._tallies = {name: _Tally() for name in ("cer", "ter", "names", "unknown")}
        self._audio_seconds = self._seconds_taken = 0.0
        self._phones: Counter[str] = Counter()

    def add(
        self,
        pairs: list[Pair],
        trial: Trial,
        seconds: float | None,
        names: Collection[str],
        terms: Collection[str],
    ) -> None:
        """Count one recording's errors. Without `terms`, the content words are the terms."""
        conditions: dict[str, _Tally] = defaultdict(_Tally)
        for pair in pairs:
            for tally in (
                self.blocks[len(self.by_recording), pair.place // BLOCK],
                conditions[pair.condition],
            ):
                tally.add(errors=int(pair.kind != "C"), words=int(pair.kind != "I"))
        conditions.pop("", None)
        self.by_recording.append(count_errors(pairs))
        self.conditions_by_recording.append(dict(conditions))

        stop_words, wrong = trial.language.stop_words, list(measures.stretches(pairs))
        self.wrong.update(wrong)
        self.said.update(measures.reference_texts(pairs))
        tallies = self._tallies
        tallies["cer"].add(*measures.character_errors(pairs))
        tallies["ter"].add(
            *measures.term_errors(pairs, lambda w: w in terms if terms else w not in stop_words)
        )
        tallies["names"].add(*measures.errors_on(pairs, names.__contains__))
        tallies["unknown"].add(
            *measures.errors_on(pairs, lambda w: w.isalpha() and not trial.is_known(w))
        )
        if seconds and trial.recording.duration:
            self._audio_seconds += trial.recording.duration
            self._seconds_taken += seconds
        self._phones.update(phone_confusions(wrong, trial.language))

    @property
    def total(self) -> WordErrors:
        return sum(self.by_recording, WordErrors())

    def units(self, blocks: list[tuple[int, int]]) -> np.ndarray:
        """Return the errors and words of each recording or, with too few, of each of `blocks`."""
        if len(self.by_recording) >= ENOUGH_RECORDINGS:
            return np.array([(own.total, own.reference_words) for own in self.by_recording], float)
        return np.array([astuple(self.blocks[key]) for key in blocks], float).reshape(-1, 2)

    def figures(self, units: np.ndarray, weights: dict[str, Weight]) -> dict[str, Any]:
        conditions: dict[str, _Tally] = defaultdict(_Tally)
        for of_recording in self.conditions_by_recording:
            for name, tally in of_recording.items():
                conditions[name].add(tally.errors, tally.words)
        confusions = (
            [" ".join(said), " ".join(heard), count]
            for (said, heard), count in self.wrong.most_common()
            if max(len(said), len(heard)) <= LONGEST_CONFUSION
        )
        return {
            **asdict(self.total),
            **{name: tally.rate for name, tally in self._tallies.items()},
            "speed": self._audio_seconds / self._seconds_taken if self._seconds_taken else None,
            "wer": self.total.rate,
            "interval": interval(*units.T),
            "name_count": self._tallies["names"].words,
            "unknown_count": self._tallies["unknown"].words,
            "weighted": {
                name: measures.weighted_rate(self.wrong, self.said, own)
                for name, own in weights.items()
            },
            "conditions": {name: astuple(conditions[name]) for name in sorted(conditions)},
            "confusions": list(islice(confusions, MOST_CONFUSIONS)),
            "phones": {pair: count for pair, count in self._phones.items() if pair[0] != pair[1]},
            "by_recording": list(map(astuple, self.by_recording)),
            "conditions_by_recording": [
                {name: astuple(tally) for name, tally in of_recording.items()}
                for of_recording in self.conditions_by_recording
            ],
        }


def names_in(text: str, language: Language) -> set[str]:
    """Return the words that have a capital inside a sentence.

    In text of one case, the dictionary says which words are names.
    """
    if text.islower() or text.isupper():
        found = {word for word in set(bare_words(text)) if language.capitalised(word) != word}
    else:
        words, votes = text.split(), Counter[str]()
        for before, word in pairwise(words):
            if before[-1].isalnum() or (
                before[-1] in ",;." and not ends_sentence(before, word, language)
            ):
                for bare in bare_words(word):
                    votes[bare] += 1 if word[0].isupper() else -1
        found = set(+votes)
    return {
        w.removesuffix("'s") for w in found if len(w) > 2 and not language.is_function_word(w)
    } - language.capital_words


def phone_confusions(wrong: list[measures.Stretch], language: Language) -> dict[str, int]:
    def sounds(words: tuple[str, ...]) -> str:
        return "".join(map(language.pronounce, language.spoken_words(" ".join(words))))

    return count_confusions(
        (sounds(said), sounds(heard))
        for said, heard in wrong
        if said and heard and max(len(said), len(heard)) <= LONGEST_CONFUSION
    )
