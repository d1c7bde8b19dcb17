"""Errors on names, wrong names put in and WER, with and without names that are learnt.

Each recording is cut in two in the middle, and each radio clip is a part of its own. A part is
scored when the archive holds only the other parts: the first halves and the even clips teach the
second halves and the odd clips, and then the other way round.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import WAV2VEC2, english_words, options
from benchmarks.natural import FIRST_CLIPS, Speech, natural_speech, scored, studio_speech, summary
from benchmarks.speech import kept_pass
from transcription.languages import get_language
from transcription.lm.builtin import builtin_model
from transcription.lm.names.gathering import Archive, source_of
from transcription.lm.names.mentions import find_mentions, is_rare
from transcription.lm.training import model_from_file
from transcription.recognisers.catalogue import load_recogniser
from transcription.systems.evidence import Evidence, Knowledge
from transcription.transcriber import Transcriber
from transcription.transcripts.script_alignment import align_script
from transcription.words import Hypothesis, text_of, untimed, within

ENGLISH = get_language("en")
MODELS = {"whisper": "openai/whisper-base.en", "wav2vec2": WAV2VEC2}


class Part(NamedTuple):
    start: float
    end: float
    script: Hypothesis
    is_held_out: bool


class Bench:
    def __init__(self, data: Path, model: str, recordings: list[Speech]) -> None:
        self.recordings, self.recogniser = recordings, load_recogniser(model)
        self.knowledge = Knowledge(ENGLISH, self.recogniser.weights, builtin_model(ENGLISH))
        greedy = Transcriber(self.recogniser, self.knowledge, "greedy")
        self.evidence = [
            [
                Evidence(batch, self.recogniser, self.knowledge)
                for batch in kept_pass(greedy, model, one.path, data)
            ]
            for one in recordings
        ]
        self.parts = list(map(_parts, recordings, self.words(False, "greedy"), strict=True))

    def words(self, learns: bool, system: str | None = None, **changes: object) -> list[Hypothesis]:
        knowledge = replace(self.knowledge, **changes)
        transcriber = Transcriber(self.recogniser, knowledge, system, learns)
        return [
            transcriber.decode_evidence(replace(one, knowledge=knowledge) for one in batches).words
            for batches in self.evidence
        ]

    def taught(self, heard: list[Hypothesis] | None, system: str | None = None) -> list[Hypothesis]:
        """Decode each part among the others: as they were `heard`, or else their scripts."""
        folds = []
        for other in (1, 0):
            sources = [
                source_of(heard[n][within(heard[n], *part[:2])] if heard else part.script, ENGLISH)
                for n, parts in enumerate(self.parts)
                for part in parts[other::2]
            ]
            folds.append(self.words(True, system, archive=Archive(lambda _, own=sources: own)))
        return [
            [
                word
                for number, part in enumerate(parts)
                for word in folds[number % 2][n][within(folds[number % 2][n], *part[:2])]
            ]
            for n, parts in enumerate(self.parts)
        ]

    def report(self, label: str, words: list[Hypothesis], baseline: list[Hypothesis]) -> None:
        counts = {False: Counter[str](), True: Counter[str]()}
        taught = [
            {name for parts in self.parts for part in parts[n::2] for name in _names(part.script)}
            for n in (0, 1)
        ]
        for parts, own, before in zip(self.parts, words, baseline, strict=True):
            for number, part in enumerate(parts):
                said = Counter(english_words(text_of(part.script)))
                now, then = (one[within(one, *part[:2])] for one in (own, before))
                heard, names = Counter(english_words(text_of(now))), _names(part.script)
                known = names & taught[1 - number % 2]
                new = heard - Counter(english_words(text_of(then))) - said
                counts[part.is_held_out].update(
                    said=sum(said[name] for name in names),
                    missed=sum((said - heard)[name] for name in names),
                    known=sum(said[name] for name in known),
                    known_missed=sum((said - heard)[name] for name in known),
                    wrong=sum(new[name] for name in _names(now)),
                )
        print(
            f"{label}\n  WER: {summary(*(scored(self.recordings, w) for w in (words, baseline)))}"
        )
        for name, own in zip(("tuned on", "held out"), counts.values(), strict=True):
            print(
                f"  {name}: {own['missed']} of {own['said']} name words missed "
                f"({own['known_missed']} of the {own['known']} that another part has), "
                f"{own['wrong']} wrong ones put in",
                flush=True,
            )


def _names(words: Hypothesis) -> set[str]:
    mentions = find_mentions([word.text for word in words], ENGLISH)
    return {word for one in mentions for word in english_words(one.text) if is_rare(word, ENGLISH)}


def _parts(speech: Speech, heard: Hypothesis) -> list[Part]:
    if speech.clips:
        return [
            Part(clip["start"] - 0.25, clip["end"] + 0.25, untimed(clip["text"]), n >= FIRST_CLIPS)
            for n, clip in enumerate(speech.clips)
        ]
    script = untimed(speech.text)
    half = len(script) // 2
    cut = align_script(script, heard, ENGLISH).words[half].start
    return [
        Part(0, cut, script[:half], speech.is_held_out),
        Part(cut, speech.duration + 1, script[half:], speech.is_held_out),
    ]


def trials(bench: Bench, data: Path) -> Iterator[tuple[str, list[Hypothesis], list[Hypothesis]]]:
    plain = bench.words(False)
    yield "no learning", plain, plain
    yield "settled within each recording", bench.words(True), plain
    yield "with the other parts as recognised", bench.taught(plain), plain
    yield "with the other parts' scripts", bench.taught(None), plain
    domain = model_from_file(data / "text/en-domain.txt.gz", ENGLISH)
    rescored = bench.words(False, domain=domain)
    yield "unrelated domain text, no learning", rescored, rescored
    yield "unrelated domain text, with its names", bench.words(True, domain=domain), rescored


if __name__ == "__main__":
    asked = options(__doc__, MODELS)
    for key in asked.only:
        print(f"\n{MODELS[key]}")
        own = Bench(asked.data, MODELS[key], studio_speech(asked.data) + natural_speech(asked.data))
        for trial in trials(own, asked.data):
            own.report(*trial)
