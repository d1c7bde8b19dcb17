"""Segmenters on speech. `misrecognised` needs Piper's `piper` command on PATH."""

import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import soundfile
from huggingface_hub import hf_hub_download

from benchmarks.common import WAV2VEC2, WHISPER, english_errors, manifest, options, wer
from benchmarks.speech import kept_pass, samples_of
from benchmarks.stories import ENGLISH, LATER_VOA, f_scores, texts, without_idents
from segmentation.methods import METHODS
from segmentation.metrics import BoundaryCounts, match_boundaries
from segmentation.stories import segment
from transcription.audio import RATE
from transcription.lm.builtin import builtin_model
from transcription.recognisers.catalogue import load_recogniser
from transcription.runtime.cache import built_once, cache_path
from transcription.systems.evidence import Knowledge
from transcription.transcriber import Transcriber
from transcription.words import Hypothesis, untimed

NEWSCAST_STARTS = [4, 45, 88, 122, 191, 249]
VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium"
# Babble in dB, and the system, that bring wav2vec2 to about 10% and 30% WER.
CONDITIONS = ((None, "trigram-oov"), (4, "greedy"))


def transcriber_for(model: str, system: str = "greedy") -> Transcriber:
    recogniser = load_recogniser(model)
    return Transcriber(
        recogniser, Knowledge(ENGLISH, recogniser.weights, builtin_model(ENGLISH)), system
    )


def newscast(data: Path) -> None:
    words = transcriber_for(WHISPER).transcribe(data / "speech/voa-newscast-2023-10-02.mp3")
    print("true:", NEWSCAST_STARTS)
    for story in segment(words, ENGLISH).stories:
        print(f"{story.start:6.1f} {story.confidence:.2f} {story.title}")


def joined(data: Path) -> None:
    """Four bulletins, each story cut to its speech, with 0.7 s between as between sentences."""
    transcriber, stories = transcriber_for(WHISPER), manifest(data / "speech/voa-stories")
    heard = [
        transcriber.decode(kept_pass(transcriber, WHISPER, s["path"], data)).words for s in stories
    ]
    whole = sum(len(segment(words, ENGLISH).stories) == 1 for words in heard)
    print(f"{whole} of {len(stories)} single stories stay whole")
    for label, trim in {"as read": list, "sign-offs cut": _without_sign_off}.items():
        spans = [(trim(words)[0].start - 0.35, trim(words)[-1].end + 0.35) for words in heard]
        clips = [
            samples_of([story["path"]])[max(int(start * RATE), 0) : int(end * RATE)]
            for story, (start, end) in zip(stories, spans, strict=True)
        ]
        counts = BoundaryCounts()
        for bulletin in (clips[first::4] for first in range(4)):
            with tempfile.NamedTemporaryFile(suffix=".wav") as file:
                soundfile.write(file.name, np.concatenate(bulletin), RATE)
                found = segment(transcriber.transcribe(Path(file.name)), ENGLISH).stories
            true = np.cumsum(list(map(len, bulletin)))[:-1] / RATE
            counts += match_boundaries(true, [story.start for story in found[1:]], 5)
        print(f"{label}: F {counts.f:.2f} ({counts})", flush=True)


def _without_sign_off(words: Hypothesis) -> Hypothesis:
    openings = [n for n in range(len(words) - 6, len(words)) if words[n].text == "I'm"]
    return words[: openings[0]] if openings else words


def voiced(stories: list[str]) -> Path:
    """A folder with the bulletin's audio, and the time at which each story starts."""

    def speak(folder: Path) -> None:
        hf_hub_download("rhasspy/piper-voices", f"{VOICE}.onnx.json")
        model = hf_hub_download("rhasspy/piper-voices", f"{VOICE}.onnx")
        lines = "\n".join(" ".join(story.split()) for story in stories)
        command = ["piper", "-m", model, "-d", folder / "stories", "--length-scale", "0.9"]
        subprocess.run(command, input=lines, text=True, check=True, capture_output=True)
        clips = [samples_of([path]) for path in sorted((folder / "stories").iterdir())]
        soundfile.write(folder / f"{folder.stem}.flac", np.concatenate(clips), RATE)
        starts = np.cumsum(list(map(len, clips)))[:-1] / RATE
        (folder / "starts.json").write_text(json.dumps(starts.tolist()))

    return built_once(cache_path("benchmarks", stories), speak)


def recognised(
    data: Path, stories: list[str], babble: float | None, system: str
) -> tuple[str, list[int]]:
    """wav2vec2's words as plain text, so that no pause helps, and the true boundaries in them."""
    folder, transcriber = voiced(stories), transcriber_for(WAV2VEC2, system)
    words = transcriber.decode(
        kept_pass(transcriber, WAV2VEC2, next(folder.glob("*.flac")), data, babble)
    ).words
    starts = json.loads((folder / "starts.json").read_text())
    bare = " ".join(word.text.lower().rstrip(".,") for word in words)
    return bare, np.searchsorted([word.end for word in words], starts).tolist()


def misrecognised(data: Path) -> None:
    bulletins = [without_idents(text) for text in texts(data, "voa-bulletins.jsonl")[LATER_VOA:]]
    for babble, system in CONDITIONS:
        heard = [recognised(data, stories, babble, system) for stories in bulletins]
        errors = map(
            english_errors, map(" ".join, bulletins), (text for text, _ in heard), strict=True
        )
        print(f"babble at {babble} dB: WER {wer(errors):.1f}")
        for method in METHODS:
            found = (segment(untimed(text), ENGLISH, method).stories[1:] for text, _ in heard)
            starts = ([story.first_word for story in stories] for stories in found)
            print(
                f"  {method}:",
                f_scores(zip((true for _, true in heard), starts, strict=True)),
                flush=True,
            )


PARTS = {"newscast": newscast, "joined": joined, "misrecognised": misrecognised}

if __name__ == "__main__":
    chosen = options(__doc__, PARTS)
    for part in chosen.only:
        PARTS[part](chosen.data)
