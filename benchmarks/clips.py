"""Cut a clip of each sentence, recognise it again, and count the clips with a wrong edge."""

import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from itertools import pairwise, product
from pathlib import Path

import soundfile

from benchmarks.common import WAV2VEC2, WHISPER, english_words, options
from benchmarks.speech import kept_pass, samples_of
from bnsite.archive.media.pauses import cut_points
from transcription.audio import RATE, Samples
from transcription.audio.mixing import read_audio
from transcription.languages import get_language
from transcription.languages.sentence_ends import sentence_starts
from transcription.recognisers.catalogue import load_recogniser
from transcription.systems.evidence import Knowledge
from transcription.transcriber import Transcriber
from transcription.words import Hypothesis, Seconds, text_of

# Whisper passes over part of a word, where a CTC model writes it down.
CHECKERS = ["openai/whisper-base.en", WAV2VEC2]
PARTS = {
    "newscast": "voa-newscast-2023-10-02.mp3",
    "town-hall": "natural/biden_town_hall_part7.opus",
}
FEWEST_WORDS = 4
Edges = Callable[[Path, Hypothesis, slice], tuple[Seconds, Seconds]]


def fixed_margin(path: Path, words: Hypothesis, span: slice) -> tuple[Seconds, Seconds]:
    return max(words[span][0].start - 0.25, 0), words[span][-1].end + 0.25


def word_times(path: Path, words: Hypothesis, span: slice) -> tuple[Seconds, Seconds]:
    return words[span][0].start, words[span][-1].end


def in_pauses(path: Path, words: Hypothesis, span: slice) -> tuple[Seconds, Seconds]:
    return cut_points(lambda start, end: read_audio(path, RATE, start, end), words, span)


METHODS: dict[str, Edges] = {
    "0.25 s either side": fixed_margin,
    "at the words' times": word_times,
    "in the pauses": in_pauses,
}


def transcriber_of(model: str) -> Transcriber:
    recogniser = load_recogniser(model)
    return Transcriber(recogniser, Knowledge(get_language("en"), recogniser.weights), "greedy")


def sentences(words: Hypothesis) -> list[slice]:
    edges = [*sentence_starts(words, get_language("en")), len(words)]
    return [slice(a, b) for a, b in pairwise(edges) if b - a >= FEWEST_WORDS]


def heard_in(checker: Transcriber, samples: Samples) -> str:
    with tempfile.TemporaryDirectory() as folder:
        soundfile.write(path := Path(folder, "clip.wav"), samples, RATE)
        return text_of(checker.transcribe(path))


def edge_faults(quoted: str, heard: str) -> Iterator[str]:
    """Yield a fault for each edge that has more or fewer words than the quotation.

    A word that is only spelt otherwise is no fault, since two models differ in that anyway.
    """
    steps = SequenceMatcher(None, english_words(quoted), english_words(heard), False).get_opcodes()
    for _, first, last, first_heard, last_heard in (steps[0], steps[-1]):
        if extra := (last_heard - first_heard) - (last - first):
            yield "stray" if extra > 0 else "lost"


def main() -> None:
    asked = options(__doc__, PARTS)
    transcriber = transcriber_of(WHISPER)
    for part, model in product(asked.only, CHECKERS):
        checker = transcriber_of(model)
        counts = {name: Counter[str]() for name in METHODS}
        path = asked.data / "speech" / PARTS[part]
        words = transcriber.decode(kept_pass(transcriber, WHISPER, path, asked.data)).words
        samples = samples_of([path])
        for span in sentences(words):
            for name, edges in METHODS.items():
                start, end = edges(path, words, span)
                heard = heard_in(checker, samples[round(start * RATE) : round(end * RATE)])
                faults = set(edge_faults(text_of(words[span]), heard))
                counts[name].update(["clips", *faults, *["either"] * bool(faults)])
        for name, count in counts.items():
            totals = (f"{key} {count[key]}" for key in ("clips", "stray", "lost", "either"))
            print(f"{part}, by {model}, {name}: {', '.join(totals)}")


if __name__ == "__main__":
    main()
