"""Speakers, jingles and the soundscape, on mixes of the later seven VOA stories."""

import os
import random
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
from scipy import signal
from scipy.optimize import linear_sum_assignment

from benchmarks import mixes
from benchmarks.common import options
from segmentation.metrics import BoundaryCounts, match_boundaries
from tests.support import media
from tests.support.speaker_model import speaker_model
from transcription.audio import RATE
from transcription.audio.vad import detect_speech
from transcription.diarisation.speaker_encoders import NemoSpeakerModel, speaker_encoder
from transcription.sounds.analyser import AudioAnalyser
from transcription.sounds.repeats import Library, Repeat, new_repeats

COLLAR, STEP = 0.25, 0.01
# HALF=0 takes the first seven stories. The settings were chosen on mixes of both, with SEED=0.
HALF, SEED = (int(os.environ.get(name, 1)) for name in ("HALF", "SEED"))


def diarisation_error(truth, turns):
    """Wrong and scored steps. All of a true turn counts, its pauses too."""
    times = np.arange(0, truth[-1][1], STEP)
    readers = sorted({reader for *_, reader in truth})
    true, found = np.full(len(times), -1), np.zeros(len(times), int)
    for start, end, reader in truth:
        true[(times > start + COLLAR) & (times < end - COLLAR)] = readers.index(reader)
    for start, end, speaker in turns:
        found[(times >= start) & (times < end)] = speaker
    overlaps = np.zeros((len(readers), found.max() + 1))
    np.add.at(overlaps, (true[true >= 0], found[true >= 0]), 1)
    right = overlaps[:, 1:][linear_sum_assignment(-overlaps[:, 1:])].sum()
    return np.array([overlaps.sum() - right, overlaps.sum()])


def speakers(data, every):
    own, draw = every[7 * HALF :][:7], random.Random(HALF + 100 * SEED)
    sets = {
        "one story": [([story], 600) for story in own],
        "two to four stories, 2 min": [(draw.sample(own, 2 + n % 3), 120) for n in range(12)],
        "seven stories, 10 min": [(own, 600)] * 3,
        "all fourteen, whole": [(every, 3600)],
    }
    for name, cases in sets.items():
        errors, counts = np.zeros(2), []
        for seed, (chosen, seconds) in enumerate(cases, 100 * SEED):
            samples, truth = mixes.conversation(chosen, seconds, seed)
            found = mixes.analyse(samples, speaker_encoder()).speakers
            errors += diarisation_error(truth, found.turns)
            counts.append(f"{len(found.voiceprints)}/{len({turn[2] for turn in truth})}")
        print(f"{name}: DER {errors[0] / errors[1]:.1%}; speakers found/true {' '.join(counts)}")


def main_voice(found):
    starts, ends, numbers = np.array(found.turns).T
    return found.voiceprints[np.bincount(numbers.astype(int), ends - starts).argmax() - 1]


def voices(data, every):
    encoder = speaker_encoder()
    for seconds in (10, 30, 600):
        own = [mixes.analyse(story["samples"][: seconds * RATE], encoder) for story in every]
        prints = [main_voice(one.speakers) for one in own]
        pairs = Counter(
            (
                every[a]["reader"] == every[b]["reader"],
                prints[a] @ prints[b] >= encoder.same_elsewhere,
            )
            for a in range(len(every))
            for b in range(a)
        )
        print(
            f"From {seconds} s: {pairs[True, True]} of "
            f"{pairs[True, True] + pairs[True, False]} pairs of one reader match, "
            f"and {pairs[False, True]} of {pairs[False, True] + pairs[False, False]} others"
        )


def soundscape(data, every):
    speech = np.concatenate([story["samples"][: 40 * RATE] for story in every[7 * HALF :][:7]])
    noises = {
        name: mixes.samples_of(next(data.glob(f"noise/{name}.*")))
        for name in ("music", "noise", "babble-a")
    }
    cases = {"clean": speech, "telephone": mixes.by_telephone(speech), **noises}
    for name, noise in noises.items():
        cases[f"over {name} at 10 dB"] = speech + mixes.at_level(
            np.resize(noise, len(speech)), speech, 10
        )
    for name, samples in cases.items():
        seconds = Counter()
        for start, end, sound, condition in mixes.analyse(samples).stretches:
            seconds[f"{sound} {condition}".strip()] += end - start
        print(name, {label: f"{own / seconds.total():.0%}" for label, own in seconds.most_common()})


def jingles(data, every):
    """Each bulletin is an MP3 with three stings. None is given: they are found by repeating."""
    sting, draw = mixes.samples_of(data / "noise/sting.opus"), random.Random(HALF + 100 * SEED)
    loud = sting[: 3 * RATE]
    for name, below in (
        ("between words", 0),
        ("under speech at 0 dB", 0),
        ("under speech at 10 dB", 10),
    ):
        prints, truths = [], []
        for story in every[7 * HALF :][:7]:
            samples, third = story["samples"].copy(), len(story["samples"]) // 3
            places = [n * third + draw.randrange(third - 2 * len(sting)) for n in range(3)]
            for at in places:
                samples[at : at + len(sting)] *= name != "between words"
                samples[at : at + len(sting)] += (
                    sting * mixes.at_level(loud, story["samples"], below).std() / loud.std()
                )
            with tempfile.TemporaryDirectory() as folder:
                path = media.write(Path(folder, "a.mp3"), samples, "libmp3lame", 44100)
                prints.append(mixes.analyse(mixes.samples_of(path)).fingerprint)
            truths.append([at / RATE for at in places])
        repeats, counts = [], BoundaryCounts()
        for n, own in enumerate(prints):
            for start, end in new_repeats(own, prints[:n][-4:], Library(repeats)):
                repeats.append(Repeat(len(repeats), own.between(start, end), end - start))
        for own, truth in zip(prints, truths, strict=True):
            found = [start for _, start, _ in Library(repeats).airings_in(own)]
            counts += match_boundaries(truth, found, 1)
        print(f"{name}: F within 1 s {counts.f:.2f}, {counts}, as {len(repeats)} sounds")


def cost(data, every):
    """Seconds for an hour of sound, which is compared with four others."""
    whole = np.concatenate([story["samples"] for story in every])
    detected = list(detect_speech(np.array_split(whole[: 600 * RATE], 60)))
    for name, encoder in (
        ("without voices", None),
        ("Resemblyzer", speaker_encoder()),
        ("TitaNet-L, random weights", titanet()),
    ):
        began, analyser = time.perf_counter(), AudioAnalyser(encoder)
        list(analyser.observe(detected))
        analyser.finish(None)
        print(f"{name}: {6 * (time.perf_counter() - began):.1f} s")
    # An hour of each, none of it repeated: the stories at five speeds.
    own, *others = (
        mixes.analyse(signal.resample_poly(whole, 20 + n, 19).astype("f4")).fingerprint
        for n in range(5)
    )
    began = time.perf_counter()
    found = new_repeats(own, others, Library([]))
    print(
        f"repeats: {time.perf_counter() - began:.1f} s, {len(found)} found; "
        f"{len(own.pack()) / 1e6:.2f} MB"
    )


def titanet():
    blocks = [(1024, 1, 3), (1024, 3, 7), (1024, 3, 11), (1024, 3, 15), (3072, 1, 1)]
    with tempfile.TemporaryDirectory() as folder:
        return NemoSpeakerModel(speaker_model(Path(folder), blocks, 192))


PARTS = {
    "cost": cost,
    "speakers": speakers,
    "voices": voices,
    "soundscape": soundscape,
    "jingles": jingles,
}

if __name__ == "__main__":
    asked = options(__doc__, PARTS)
    loaded = mixes.stories(asked.data)
    for part in asked.only:
        PARTS[part](asked.data, loaded)
