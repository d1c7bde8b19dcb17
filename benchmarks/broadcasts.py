"""Other languages, quiet speech and sound with no speech: what is heard, and what it costs."""

import argparse
import tempfile
import time
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.common import WAV2VEC2, WHISPER, english_errors, manifest, wer
from benchmarks.mixes import samples_of
from tests.support import media
from transcription.audio import RATE
from transcription.language_id.detection import detect_language
from transcription.languages import get_language
from transcription.recognisers.catalogue import load_recogniser
from transcription.systems.evidence import Knowledge
from transcription.transcriber import Transcriber
from transcription.words import text_of

SMALL = "openai/whisper-small"
FOLDERS = {
    "natural/*.opus": "en",
    "speakers/*.opus": "en",
    "voa-stories/*.mp3": "en",
    "voa*.mp?": "en",
    "fleurs-es/*.ogg": "es",
    "malay-read/*.opus": "ms",
    "estonian-read/*.opus": "et",
}
# Each of these is split in time, since there is no other like it.
HALVED = {"malay-news.opus": "ms", "estonian-news.opus": "et", "natural/radio.opus": "en"}
# The thresholds were chosen on these, the first halves of the above, and nothing else.
TUNED_ON = {
    "natural/*.opus": ["call-2", "call-4", "call-5", "biden_town_hall_part6"],
    "voa-stories/*.mp3": ["as20210301a1", "as20210302a2"],
    "voa*.mp?": ["voa-newscast-2023-10-02"],
}


class Bench:
    def __init__(self, data, part, folder):
        self.data, self.is_held_out, self._file = data, part == "held-out", folder / "sound.wav"
        self.babble = np.concatenate([samples_of(p) for p in sorted(data.glob("noise/babble-*"))])

    def paths(self, pattern):
        paths = [p for p in sorted(self.data.glob(f"speech/{pattern}")) if p.stem != "radio"]
        tuned = TUNED_ON.get(pattern) or [path.stem for path in paths[::2]]
        return [path for path in paths if (path.stem in tuned) != self.is_held_out]

    @cache  # noqa: B019
    def speech(self):
        """(name, language, samples) of each recording. A folder's short clips are joined."""
        found = []
        for pattern, code in FOLDERS.items():
            own = [(path.stem, code, samples_of(path)) for path in self.paths(pattern)]
            is_short = code != "en" or pattern.startswith("speakers")
            found += [(pattern, code, np.concatenate([s for *_, s in own]))] if is_short else own
        for name, code in HALVED.items():
            halves = np.array_split(samples_of(self.data / "speech" / name), 2)
            found.append((name, code, halves[self.is_held_out]))
        return found

    def noisy(self, samples, decibels):
        if decibels is None:
            return samples
        gain = samples.std() / self.babble.std() * 10 ** (-decibels / 20)
        return samples + gain * np.resize(self.babble, len(samples))

    def saved(self, samples):
        return media.write(self._file, samples, "pcm_f32le")

    def recognise(self, samples, model, code="en"):
        recogniser = load_recogniser(model)
        knowledge = Knowledge(get_language(code), recogniser.weights)
        return Transcriber(recogniser, knowledge, "greedy").recognise(self.saved(samples))


def false_stretches(bench, models):
    for model in models:
        for decibels in (None, 5):
            seconds, stretches, gaps, wrong = 0, [], 0, 0
            for name, code, samples in bench.speech():
                if code == "en" or model == WHISPER:
                    samples = bench.noisy(samples, decibels)
                    found = bench.recognise(samples, model if code == "en" else SMALL, code)
                    seconds += len(samples) / RATE
                    stretches += [(name, *stretch) for stretch in found.foreign]
                    gaps += sum(gap.end - gap.start for gap in found.gaps)
                    wrong += model == WHISPER and detect_language(bench.saved(samples)) != code
            print(
                f"{model}, babble at {decibels} dB: {seconds / 60:.0f} min, {gaps:.0f} s of gaps, "
                f"{wrong} main languages wrong, {len(stretches)} stretches {stretches}"
            )


def clips(bench, models):
    """A clip of another language, cut anywhere, inside 45 s of the main one."""
    for model in models:
        rng, counts = np.random.default_rng(0), Counter()
        own = {
            c: [s for _, code, s in bench.speech() if code == c] for c in ("en", "es", "et", "ms")
        }

        def cut(code, seconds, own=own, rng=rng):
            long = [one for one in own[code] if len(one) > seconds * RATE]
            samples = long[rng.integers(len(long))]
            samples = samples[rng.integers(len(samples) - int(seconds * RATE)) :]
            return 0.05 * (part := samples[: int(seconds * RATE)]) / part.std()

        pairs = [("en", "es"), ("en", "ms"), ("en", "et")] + [("ms", "en")] * (model == WHISPER)
        for (main, other), length, decibels in (
            (pair, length, decibels)
            for pair in pairs
            for length in (4, 8, 16)
            for decibels in (None, None, 10)
        ):
            before, pause = rng.uniform(5, 40), media.silence(0.3)
            parts = [cut(main, before), pause, cut(other, length), pause, cut(main, 45 - before)]
            samples = bench.noisy(np.concatenate(parts), decibels)
            found = bench.recognise(samples, model if main == "en" else SMALL, main)
            times = np.arange(0, len(samples) / RATE, 0.1)
            is_clip = (times > before + 0.3) & (times < before + 0.3 + length)
            marked = np.full(len(times), "", "U3")
            for start, end, code in found.foreign:
                marked[(times >= start) & (times < end)] = code
            counts.update(
                {
                    (length, "clips"): 1,
                    (length, "found"): int((marked[is_clip] != "").mean() > 0.5),
                    (length, "named"): int((marked[is_clip] == other).mean() > 0.5),
                    (length, "seconds too many"): (marked[~is_clip] != "").sum() / 10,
                }
            )
        print(model, {key: round(float(value), 1) for key, value in counts.items()})


def levels(bench, models):
    """A quiet transfer, and a guest who speaks every other ten seconds. Both in 16 bits."""
    paths = bench.paths("natural/*.opus") + bench.paths("voa-stories/*.mp3")[:4]
    rows = manifest(bench.data / "speech/natural") + manifest(bench.data / "speech/voa-stories")
    rows = [row for row in rows if row["path"] in paths and row["path"].stem != "call-1"]
    gains = {
        "full level": lambda time: 1,
        "50 dB down": lambda time: 10 ** (-50 / 20),
        "guest 30 dB down": lambda time: np.where(time % 20 < 10, 1, 10 ** (-30 / 20)),
    }
    for model in models:
        for name, gain in gains.items():
            errors = []
            for row in rows:
                samples = samples_of(row["path"])
                samples *= 0.9 / np.abs(samples).max() * gain(np.arange(len(samples)) / RATE)
                words = bench.recognise(np.round(samples * 2**15) / 2**15, model).words
                errors.append(english_errors(row["text"], text_of(words)))
            print(f"{model}, {name}: WER {wer(errors):.1f}")


def no_speech(bench, models):
    rng, time = np.random.default_rng(0), np.arange(60 * RATE) / RATE
    sounds = {
        "hiss": 0.1 * rng.standard_normal(len(time)),
        "tone": 0.3 * np.sin(2000 * np.pi * time),
        "hum": 0.3 * np.sign(np.sin(100 * np.pi * time)),
        **{n: samples_of(bench.data / f"noise/{n}.opus") for n in ("music", "noise", "sting")},
    }
    for model in models:
        for name, samples in sounds.items():
            found = [bench.recognise(samples * 10 ** (-db / 20), model) for db in (0, 30, 50, 200)]
            print(model, name, [(len(one.words), len(one.gaps)) for one in found])


def cost(bench, models):
    """The time spent on asking which language it is, in English recordings."""
    from transcription.recognisers.whisper.recogniser import WhisperRecogniser

    spent, is_inside = Counter(), []

    def timed(function):
        def run(*arguments):
            began = time.perf_counter()
            is_inside.append(True)
            result = function(*arguments)
            is_inside.pop()
            spent["asking"] += 0 if is_inside else time.perf_counter() - began
            return result

        return run

    for name in ("identify", "_languages"):
        setattr(WhisperRecogniser, name, timed(getattr(WhisperRecogniser, name)))
    samples = np.concatenate([s for _, code, s in bench.speech() if code == "en"])[: 1800 * RATE]
    for model in models:
        bench.recognise(samples[: 60 * RATE], model)
        spent.clear()
        began = time.perf_counter()
        bench.recognise(samples, model)
        whole = time.perf_counter() - began
        print(f"{model}: {spent['asking']:.1f} s of {whole:.1f} s, {spent['asking'] / whole:.1%}")


PARTS = {part.__name__: part for part in (false_stretches, clips, levels, no_speech, cost)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--part", choices=["held-out", "tuned-on"], default="held-out")
    parser.add_argument("--models", nargs="+", default=[WHISPER, f"{WHISPER}.en", WAV2VEC2])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.only:
            PARTS[name](Bench(options.data, options.part, Path(scratch)), options.models)
