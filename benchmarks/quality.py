"""Each quality's WER and cost on natural English speech, and what combining models adds."""

import sys
from functools import cache
from pathlib import Path

from benchmarks.common import WAV2VEC2, options, run
from benchmarks.natural import Block, Speech, natural_speech, scored, summary
from benchmarks.speech import kept_pass
from transcription.languages import get_language
from transcription.lm.builtin import builtin_model
from transcription.recognisers.catalogue import choose_recogniser, load_recogniser
from transcription.recognisers.quality import Quality
from transcription.systems.cross_model import COMBINATIONS
from transcription.systems.evidence import Knowledge
from transcription.transcriber import Transcriber
from transcription.words import Hypothesis

ENGLISH = get_language("en")
BASE, BASE_EN, SMALL_EN, TURBO = (
    f"openai/whisper-{size}" for size in ("base", "base.en", "small.en", "large-v3-turbo")
)
# The first of each leads.
COMBINED = [
    (BASE_EN, BASE),
    (SMALL_EN, BASE_EN),
    (TURBO, SMALL_EN),
    (TURBO, SMALL_EN, BASE_EN),
    (TURBO, SMALL_EN, WAV2VEC2),
]
TIMED = "radio"


def recordings(data: Path) -> list[Speech]:
    """Return those with held-out speech. The rest would double the largest model's time."""
    return [speech for speech in natural_speech(data) if speech.is_held_out]


def without_text(model: str) -> Knowledge:
    """Return what `bnsite transcribe` knows when it is given no text."""
    return Knowledge(ENGLISH, load_recogniser(model).weights_for("en"), builtin_model(ENGLISH))


@cache
def transcripts(model: str, data: Path, system: str | None = None) -> list[Hypothesis]:
    """Return each recording's words, by this system or the model's default one."""
    transcriber = Transcriber(load_recogniser(model), without_text(model), system)
    passes = (kept_pass(transcriber, model, speech.path, data) for speech in recordings(data))
    return [transcriber.decode(batches).words for batches in passes]


def blocks_of(model: str, data: Path, system: str | None = None) -> list[Block]:
    return scored(recordings(data), transcripts(model, data, system))


def levels(data: Path) -> None:
    """Each level's model on this machine, against itself alone and against whisper-base."""
    print(f"{BASE}, greedy: {summary(baseline := blocks_of(BASE, data, 'greedy'))}")
    for quality in Quality:
        model = choose_recogniser("en", quality=quality).model
        own, alone = blocks_of(model, data), blocks_of(model, data, "greedy")
        print(f"{quality}, {model}, greedy: {summary(alone)}")
        print(f"  the default, less greedy: {summary(own, alone)}")
        print(f"  the default, less {BASE}: {summary(own, baseline)}", flush=True)


def combinations(data: Path) -> None:
    """Each combination against its leader alone."""
    for models in COMBINED:
        heard = list(zip(*(transcripts(model, data) for model in models), strict=True))
        knowledge, alone = without_text(models[0]), blocks_of(models[0], data)
        for name, combination in COMBINATIONS.items():
            blocks = scored(recordings(data), (combination.combine(h, knowledge) for h in heard))
            print(f"{name} of {', '.join(models)}: {summary(blocks, alone)}", flush=True)


def costs(data: Path) -> None:
    """The whole command on one recording, with its models compiled already."""
    (speech,) = (one for one in recordings(data) if one.path.stem == TIMED)
    shortest = min(recordings(data), key=lambda one: one.duration)
    for quality in Quality:
        command = sys.executable, "-m", "bnsite", "transcribe", "--language", "en", "--quality"
        run(*command, quality, shortest.path)
        done = run(*command, quality, speech.path)
        minutes = 60 * done.seconds / speech.duration
        print(f"{quality}: {minutes:.1f} min an hour, {done.megabytes:,.0f} MB", flush=True)


PARTS = {"levels": levels, "combinations": combinations, "costs": costs}

if __name__ == "__main__":
    chosen = options(__doc__, PARTS)
    for part in chosen.only:
        PARTS[part](chosen.data)
