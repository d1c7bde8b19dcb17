"""Fit the weights and the phone confusion matrix on some references, and check them on the rest."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from transcription.formats.scripts import Script
from transcription.lm.weights import Weights
from transcription.phonetics.confusion import count_confusions
from transcription.recognisers.output import AcousticOutput, texts_of
from transcription.scoring.measures import LONGEST_CONFUSION
from transcription.scoring.network import NetworkBuilder
from transcription.scoring.normalisers import own_normaliser
from transcription.scoring.pairing import aligned, count_errors
from transcription.scoring.wer import WordErrors, differences
from transcription.systems.evidence import Evidence
from transcription.transcriber import Transcriber

STEPS = {"word_model": 0.12, "word_bonus": 0.75, "sound_cost": 0.75, "search_model": 0.12}
# A change that saves fewer errors than this is chance.
LEAST_GAIN = 2


@dataclass(frozen=True)
class Example:
    batches: Sequence[Sequence[AcousticOutput]]
    reference: Script


@dataclass(frozen=True)
class Tuning:
    weights: Weights
    # On the examples that were not fitted on.
    before: WordErrors
    after: WordErrors


def split[Item](items: list[Item]) -> tuple[list[Item], list[Item]]:
    """Split items into two thirds to fit on, and one third to check on."""
    return items[0::3] + items[2::3], items[1::3]


def tune(
    transcriber: Transcriber,
    examples: Sequence[Example],
    progress: Callable[[float], object] = lambda share: None,
) -> Tuning:
    """Fit the transcriber's weights to two or more examples, and test them on some held out."""
    fitting, checking = split([_Trial(example, transcriber) for example in examples])
    usual = transcriber.knowledge.weights

    def errors(own: list[_Trial], weights: Weights) -> WordErrors:
        knowledge = replace(transcriber.knowledge, weights=weights)
        tried = Transcriber(transcriber.recogniser, knowledge, transcriber.system)
        return sum((trial.errors(tried) for trial in own), WordErrors())

    best = replace(usual, confusions=count_confusions(p for t in fitting for p in t.sounds()))
    fewest = errors(fitting, best).total
    for done, (name, step) in enumerate(STEPS.items()):
        progress(done / len(STEPS))
        values = (round(getattr(best, name) + step * times, 3) for times in (-1, 1, -2, 2, -5, 5))
        for moved in [replace(best, **{name: value}) for value in values]:
            total = errors(fitting, moved).total
            if total <= fewest - LEAST_GAIN and min(moved.word_model, moved.search_model) > 0:
                best, fewest = moved, total
    return Tuning(best, errors(checking, usual), errors(checking, best))


class _Trial:
    def __init__(self, example: Example, transcriber: Transcriber) -> None:
        knowledge = transcriber.knowledge
        self._language = knowledge.language
        self._evidence = [Evidence(b, transcriber.recogniser, knowledge) for b in example.batches]
        self._reference = example.reference
        # As a report scores, so that weights are fitted to the errors that it will count.
        code = self._language.code
        self._build = NetworkBuilder(own_normaliser(code), code)
        self._network = self._build(example.reference.utterances)

    def errors(self, transcriber: Transcriber) -> WordErrors:
        knowledge = transcriber.knowledge
        words = transcriber.decode_evidence(
            replace(batch, knowledge=knowledge) for batch in self._evidence
        ).words
        heard = Script.of_words(words)
        return count_errors(aligned(self._reference, heard, self._build, self._network))

    def sounds(self) -> Iterator[tuple[str, str]]:
        """Yield the reference's and the hypothesis's phones wherever the acoustic model erred."""
        outputs = (output for evidence in self._evidence for output in evidence.outputs)
        greedy = self._spoken(" ".join(texts_of(output.greedy)) for output in outputs)
        said = self._spoken(u.text for u in self._reference.utterances)
        pronounce = self._language.pronounce
        for ref, hyp in differences(said, greedy):
            if ref and hyp and max(len(ref), len(hyp)) <= LONGEST_CONFUSION:
                yield "".join(map(pronounce, ref)), "".join(map(pronounce, hyp))

    def _spoken(self, lines: Iterable[str]) -> list[str]:
        return [word for line in lines for word in self._language.spoken_words(line)]
