"""What each system gains on natural and studio speech, with texts, odd texts and names."""

import re
import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from benchmarks.common import WAV2VEC2, english_words, options
from benchmarks.natural import Block, Speech, natural_speech, scored, studio_speech, summary
from benchmarks.speech import kept_pass
from segmentation.stories import story_starts
from transcription.languages import get_language
from transcription.lm.articles import read_articles
from transcription.lm.builtin import builtin_model
from transcription.lm.glossary import Glossary, Name
from transcription.lm.model import LanguageModel
from transcription.lm.training import model_from_file
from transcription.recognisers.catalogue import load_recogniser
from transcription.scoring.wer import differences
from transcription.systems.evidence import Evidence, Knowledge
from transcription.systems.table import SYSTEMS
from transcription.transcriber import Transcriber
from transcription.words import Hypothesis, text_of

ENGLISH = get_language("en")
FAST, BALANCED = "openai/whisper-base.en", "openai/whisper-small.en"
NO_TEXT = {"generic": builtin_model(ENGLISH), "domain": None}
# A name is rarer than this in the language.
RARE = 1e-5
# Written for this benchmark, on the subject of the conference call but not from its words.
ON_THE_SUBJECT = """The company reported its first quarter earnings on Tuesday. Organic sales grew
in every business, and operating margins rose. The chief financial officer said that divestitures
and foreign currency had reduced sales, and raised the guidance for earnings per share and free cash
flow. Analysts asked about strategic investments, share repurchases and the supply chain."""


class Bench:
    """One model with both texts. Each recording's searches are made only once."""

    def __init__(self, data: Path, model: str) -> None:
        self.data, self.model, self.recogniser = data, model, load_recogniser(model)
        texts = (data / f"text/en-{role}.txt.gz" for role in ("generic", "domain"))
        self.knowledge = Knowledge(
            ENGLISH,
            self.recogniser.weights,
            *(model_from_file(path, ENGLISH) for path in texts),
            story_starts=partial(story_starts, language=ENGLISH),
        )
        self._evidence = cache(self._evidence_of)

    def words(
        self, speech: Sequence[Speech], system: str = "trigram-oov", **changes: object
    ) -> list[Hypothesis]:
        knowledge = replace(self.knowledge, **changes)
        transcriber = Transcriber(self.recogniser, knowledge, system)
        passes = (self._evidence(one.path) for one in speech)
        return [
            transcriber.decode_evidence(replace(b, knowledge=knowledge) for b in batches).words
            for batches in passes
        ]

    def blocks(
        self, speech: Sequence[Speech], system: str = "trigram-oov", **changes: object
    ) -> list[Block]:
        return scored(speech, self.words(speech, system, **changes))

    def _evidence_of(self, path: Path) -> list[Evidence]:
        transcriber = Transcriber(self.recogniser, self.knowledge)
        batches = kept_pass(transcriber, self.model, path, self.data)
        return [Evidence(batch, self.recogniser, self.knowledge) for batch in batches]


bench = cache(Bench)


def gain(data: Path) -> None:
    own, natural, studio = bench(data, FAST), natural_speech(data), studio_speech(data)
    greedy = own.blocks(natural, "greedy"), own.blocks(studio, "greedy")
    print(f"{FAST} greedy: natural {summary(greedy[0])}; studio {summary(greedy[1])}")
    forgetful = {"weights": replace(own.knowledge.weights, uses_recent_words=False)}
    for label, changes in {
        "two texts": {},
        "no text": NO_TEXT,
        "two texts, no cache": forgetful,
    }.items():
        found = own.blocks(natural, **changes), own.blocks(studio, **changes)
        print(f"  {label}, natural: {summary(found[0], greedy[0])}")
        print(f"  {label}, studio: {summary(found[1], greedy[1])}")
        print(f"  {label}, pooled: {summary(found[0] + found[1], greedy[0] + greedy[1])}")


def larger(data: Path) -> None:
    own, natural = bench(data, BALANCED), natural_speech(data)
    greedy = own.blocks(natural, "greedy")
    print(f"{BALANCED} greedy: {summary(greedy)}")
    for label, changes in {"two texts": {}, "no text": NO_TEXT}.items():
        print(f"  {label}: {summary(own.blocks(natural, **changes), greedy)}")


def compare(data: Path, model: str) -> None:
    own, natural = bench(data, model), natural_speech(data)
    generic = own.blocks(natural, "generic")
    # `topic` decodes everything twice, and is left out.
    for system in (name for name in SYSTEMS if name != "topic"):
        print(f"{model} {system}: {summary(own.blocks(natural, system), generic)}", flush=True)


def odd_texts(data: Path) -> dict[str, LanguageModel]:
    news = [article.text for article in read_articles(data / "text/en-wikinews.jsonl.gz")]
    texts = {
        "a recipe": "Whisk the eggs. Fold in the flour, and bake for twenty minutes.",
        "on the subject": ON_THE_SUBJECT,
        "all capitals": "\n\n".join(news).upper(),
        "one sentence repeated": "The sales of the year are in and on the up.\n\n" * 5000,
    }
    models = {"Spanish": model_from_file(data / "text/es-news.jsonl.gz", ENGLISH)}
    with tempfile.TemporaryDirectory() as folder:
        for label, text in texts.items():
            (path := Path(folder, "text.txt")).write_text(text)
            models[label] = model_from_file(path, ENGLISH)
    return models


def safety(data: Path) -> None:
    own, natural = bench(data, FAST), natural_speech(data)
    greedy = own.blocks(natural, "greedy")
    for label, model in odd_texts(data).items():
        for role in ("domain", "generic"):
            found = own.blocks(natural, **NO_TEXT | {role: model})
            print(f"{label}, as {role} text: {summary(found, greedy)}", flush=True)


def names_in(speech: Sequence[Speech]) -> set[str]:
    """Return the rare words of four letters or more that always have a capital."""
    text = " ".join(one.text for one in speech)
    in_lower_case = set(re.findall(r"\b[a-z]+\b", text))
    return {
        word
        for word in re.findall(r"(?<=[\w,] )[A-Z][A-Za-z]{3,}\b", text)
        if word.lower() not in in_lower_case and ENGLISH.frequencies.get(word.lower(), 0) < RARE
    }


def names(data: Path) -> None:
    own, folder, natural = bench(data, FAST), data / "speech/voa-stories", natural_speech(data)
    for kind, speech, listed in [
        ("natural", natural, names_in(natural)),
        ("studio", studio_speech(data), set((folder / "names.txt").read_text().split())),
    ]:
        said = {word for one in speech for word in english_words(one.text)}
        decoys = {n for n in (folder / "decoys.txt").read_text().split() if n.lower() not in said}
        for label, found in {
            "greedy": own.words(speech, "greedy"),
            "names and decoys": own.words(speech, glossary=_glossary(listed | decoys)),
            "decoys alone": own.words(speech, glossary=_glossary(decoys)),
        }.items():
            errors = [
                (one.is_held_out, *error)
                for one, words in zip(speech, found, strict=True)
                for error in differences(english_words(one.text), english_words(text_of(words)))
            ]
            missed = [held for held, reference, _ in errors for _ in _among(reference, listed)]
            put_in = [word for _, _, heard in errors for word in _among(heard, decoys)]
            print(
                f"{kind}, {label}: {len(missed)} names missed, {sum(missed)} in recordings "
                f"held out; {len(put_in)} decoys; {summary(scored(speech, found))}",
                flush=True,
            )


def _glossary(names: set[str]) -> Glossary:
    return Glossary(map(Name, sorted(names)), ENGLISH)


def _among(words: Sequence[str], names: set[str]) -> list[str]:
    lowered = {name.lower() for name in names}
    return [word for word in words if word in lowered]


def cost(data: Path) -> None:
    own, path = bench(data, FAST), data / "speech/natural/call-4.opus"
    seconds = {}
    for label, system, changes in [
        ("greedy", "greedy", NO_TEXT),
        ("no text", "trigram-oov", NO_TEXT),
        ("two texts", "trigram-oov", {}),
    ]:
        transcriber = Transcriber(own.recogniser, replace(own.knowledge, **changes), system)
        transcriber.transcribe(Path("transcription/recognisers/sample.opus"))
        began = time.process_time()
        transcriber.transcribe(path)
        seconds[label] = time.process_time() - began
        print(f"{label}: {seconds[label] / seconds['greedy']:.2f} times greedy's processor time")


PARTS = {
    "gain": gain,
    "larger": larger,
    "whisper": partial(compare, model=FAST),
    "wav2vec2": partial(compare, model=WAV2VEC2),
    "safety": safety,
    "names": names,
    "cost": cost,
}

if __name__ == "__main__":
    chosen = options(__doc__, PARTS)
    for part in chosen.only:
        PARTS[part](chosen.data)
