"""Align scripts that have a tenth of their sentences removed or added, against a full alignment."""

import os
import random
import time
from collections import Counter

import numpy as np

from benchmarks.common import WAV2VEC2, WHISPER, manifest, options
from transcription.languages import get_language
from transcription.languages.sentence_ends import split_text
from transcription.recognisers.catalogue import load_recogniser
from transcription.systems.evidence import Knowledge
from transcription.transcriber import Transcriber
from transcription.transcripts.script_alignment import align_script
from transcription.words import untimed

ENGLISH = get_language("en")
# The settings were chosen with HALF=0, on the first seven stories.
HALF = int(os.environ.get("HALF", 1))


def sentences_of(text):
    return split_text(text, ENGLISH)


def spoilt(sentences, spare, draw):
    """The words, and for each its number in the true script, or None."""
    words, numbers, count = [], [], 0
    changed = draw.sample(range(len(sentences)), 2 * max(len(sentences) // 10, 1))
    for n, sentence in enumerate(sentences):
        own = sentence.split()
        if n in changed[::2]:
            words += (added := draw.choice(spare).split())
            numbers += [None] * len(added)
        if n not in changed[1::2]:
            words += own
            numbers += range(count, count + len(own))
        count += len(own)
    return " ".join(words), numbers


def main(data):
    every, draw = manifest(data / "speech/voa-stories"), random.Random(HALF)
    counts, seconds = Counter(), 0
    for story in every[7 * HALF :][:7]:
        heard = {}
        for model in (WHISPER, WAV2VEC2):
            recogniser = load_recogniser(model)
            heard[model] = Transcriber(
                recogniser, Knowledge(ENGLISH, recogniser.weights), "greedy"
            ).transcribe(story["path"])
        full = {
            model: align_script(untimed(story["text"]), own, ENGLISH)
            for model, own in heard.items()
        }
        counts["whole"] += len(full[WHISPER].spoken)
        counts["whole, spoken"] += sum(full[WHISPER].spoken)
        spare = [s for other in every if other is not story for s in sentences_of(other["text"])]
        for _ in range(10):
            text, numbers = spoilt(sentences_of(story["text"]), spare, draw)
            began = time.perf_counter()
            found = align_script(untimed(text), heard[WHISPER], ENGLISH)
            seconds += time.perf_counter() - began
            for word, spoken, number in zip(found.words, found.spoken, numbers, strict=True):
                counts["added" if number is None else "kept"] += 1
                counts["added, spoken"] += number is None and spoken
                for model in full if number is not None and spoken else ():
                    counts[model] += np.abs(word.start - full[model].words[number].start) <= 0.5
    print(f"Of the whole script, taken as spoken: {counts['whole, spoken'] / counts['whole']:.1%}")
    for model in (WHISPER, WAV2VEC2):
        print(f"Within 0.5 s of a full alignment by {model}: {counts[model] / counts['kept']:.1%}")
    print(f"Added words taken as spoken: {counts['added, spoken']} of {counts['added']}")
    print(f"{counts['kept'] / seconds:,.0f} words a second")


if __name__ == "__main__":
    main(options(__doc__).data)
