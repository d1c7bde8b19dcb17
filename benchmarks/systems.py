"""Each system's WER on the VOA stories, clean and in babble; names; safety; and what it costs."""

import tempfile
import time
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from benchmarks.common import (
    WAV2VEC2,
    WHISPER,
    english_errors,
    english_words,
    manifest,
    options,
    paired_interval,
    wer,
)
from benchmarks.speech import kept_pass
from segmentation.stories import story_starts
from transcription.languages import get_language
from transcription.lm.builtin import builtin_model
from transcription.lm.glossary import Glossary, parse_glossary
from transcription.lm.training import model_from_file
from transcription.recognisers.catalogue import load_recogniser
from transcription.scoring.wer import WordErrors, differences
from transcription.systems.evidence import Evidence, Knowledge
from transcription.systems.table import SYSTEMS
from transcription.transcriber import Transcriber
from transcription.words import text_of

ENGLISH = get_language("en")
# The defaults were chosen on the stories before this one.
LATER = 7
CONDITIONS = {"clean": None, "babble": 10}
SCALES = (0.8, 1, 1.2)


class Bench:
    """One model in one condition."""

    def __init__(self, data: Path, model: str, condition: str) -> None:
        self.folder = data / "speech/voa-stories"
        self.stories = manifest(self.folder)
        self.recogniser = load_recogniser(model)
        texts = (data / f"text/en-{role}.txt.gz" for role in ("generic", "domain"))
        self.knowledge = Knowledge(
            ENGLISH,
            self.recogniser.weights,
            *(model_from_file(path, ENGLISH) for path in texts),
            story_starts=partial(story_starts, language=ENGLISH),
        )
        transcriber = Transcriber(self.recogniser, self.knowledge)
        self.evidence = [
            [
                Evidence(batch, self.recogniser, self.knowledge)
                for batch in kept_pass(
                    transcriber, model, story["path"], data, CONDITIONS[condition]
                )
            ]
            for story in self.stories
        ]
        print(f"\n{model}, {condition}")

    def texts(self, system: str, **changes: object) -> list[str]:
        knowledge = replace(self.knowledge, **changes)
        transcriber = Transcriber(self.recogniser, knowledge, system)
        return [
            text_of(
                transcriber.decode_evidence(replace(b, knowledge=knowledge) for b in batches).words
            )
            for batches in self.evidence
        ]

    def errors(self, texts: list[str]) -> list[WordErrors]:
        return list(
            map(english_errors, [story["text"] for story in self.stories], texts, strict=True)
        )

    def glossary(self, *names: str) -> Glossary:
        lines = [line for name in names for line in (self.folder / name).read_text().splitlines()]
        return Glossary(parse_glossary(lines, "the glossary"), ENGLISH)


bench = cache(Bench)


def compare(data: Path) -> None:
    for model, condition in [(WAV2VEC2, "clean"), (WAV2VEC2, "babble"), (WHISPER, "clean")]:
        own, validated = bench(data, model, condition), {}
        for system in SYSTEMS:
            grid = [own.errors(own.texts(system, weights=_scaled(own, system, s))) for s in SCALES]
            validated[system] = [_left_out(grid, story) for story in range(len(own.stories))]
            usual = grid[SCALES.index(1)]
            print(
                f"{system:15} cross-validated {wer(validated[system]):.2f}; "
                f"defaults {wer(usual):.2f}, on the later seven {wer(usual[LATER:]):.2f}",
                flush=True,
            )
        for system in ("time-rescoring", "trigram-oov"):
            for other in ("generic", "domain", "rover"):
                print(f"{system} - {other}:", paired_interval(validated[system], validated[other]))


def _scaled(own: Bench, system: str, scale: float) -> object:
    """The defaults, with the weight of the language model that has the last word scaled."""
    searches_only = system in ("generic", "domain", "interpolated", "rover")
    name = "search_model" if searches_only else "word_model"
    return replace(own.knowledge.weights, **{name: getattr(own.knowledge.weights, name) * scale})


def _left_out(grid: list[list[WordErrors]], story: int) -> WordErrors:
    return min(grid, key=lambda errors: wer(errors[:story] + errors[story + 1 :]))[story]


def names(data: Path) -> None:
    for model in (WAV2VEC2, WHISPER):
        for condition in CONDITIONS:
            own = bench(data, model, condition)
            listed = set(english_words((own.folder / "names.txt").read_text()))
            both = own.glossary("names.txt", "decoys.txt")
            for label, texts in {
                "greedy": own.texts("greedy"),
                "two texts": own.texts("trigram-oov"),
                "two texts and glossary": own.texts("trigram-oov", glossary=both),
                "glossary alone": own.texts(
                    "trigram-oov", generic=builtin_model(ENGLISH), domain=None, glossary=both
                ),
            }.items():
                missed = [
                    sum(
                        word in listed
                        for said, _ in differences(
                            english_words(story["text"]), english_words(text)
                        )
                        for word in said
                    )
                    for story, text in zip(own.stories, texts, strict=True)
                ]
                print(
                    f"{model} {condition}, {label}: {sum(missed)} names missed "
                    f"({sum(missed[LATER:])} in the later seven); WER {wer(own.errors(texts)):.2f}",
                    flush=True,
                )


def safety(data: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        tiny = Path(folder, "tiny.txt")
        tiny.write_text("Whisk the eggs. Fold in the flour, and bake for twenty minutes.")
        paths = {"tiny": tiny, "Spanish": data / "text/es-news.jsonl.gz"}
        unrelated = {name: model_from_file(path, ENGLISH) for name, path in paths.items()}
    for model in (WAV2VEC2, WHISPER):
        own = bench(data, model, "clean")
        decoys, alone = (
            own.glossary("decoys.txt"),
            {"generic": builtin_model(ENGLISH), "domain": None},
        )
        default = Transcriber(own.recogniser, replace(own.knowledge, **alone)).system
        untaught = own.texts(default, **alone)
        print(f"{model} with no text ({default}): WER {wer(own.errors(untaught)):.2f}")
        trials = {f"{n} text": (untaught, alone | {"domain": m}) for n, m in unrelated.items()}
        trials["decoys alone"] = untaught, alone | {"glossary": decoys}
        trials["decoys and two texts"] = own.texts("trigram-oov"), {"glossary": decoys}
        for label, (before, changes) in trials.items():
            after = own.texts("trigram-oov", **changes)
            put_in = [
                word
                for story, old, new in zip(own.stories, before, after, strict=True)
                for word in english_words(new)
                if word in decoys.words and word not in english_words(f"{old} {story['text']}")
            ]
            change = paired_interval(own.errors(after), own.errors(before))
            print(f"  {label}: WER {change}", put_in if "glossary" in changes else "", flush=True)


def cost(data: Path) -> None:
    for model in (WAV2VEC2, WHISPER):
        own = bench(data, model, "clean")
        seconds = {}
        for system in ("greedy", "trigram-oov"):
            transcriber = Transcriber(own.recogniser, replace(own.knowledge), system)
            transcriber.transcribe(own.stories[0]["path"])
            began = time.perf_counter()
            for story in own.stories[LATER : LATER + 4]:
                transcriber.transcribe(story["path"])
            seconds[system] = time.perf_counter() - began
        greedy, default = seconds.values()
        print(
            f"{model}: {greedy:.1f} s greedy, {default:.1f} s default, {default / greedy - 1:+.0%}"
        )


PARTS = {"compare": compare, "names": names, "safety": safety, "cost": cost}

if __name__ == "__main__":
    chosen = options(__doc__, PARTS)
    for part in chosen.only:
        PARTS[part](chosen.data)
