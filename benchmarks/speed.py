"""`bnsite transcribe` against faster-whisper, each as a whole process, and its peak memory."""

import json
import sys
import tempfile
from pathlib import Path
from statistics import median

import av
import numpy as np

from benchmarks.common import WAV2VEC2, WHISPER, english_errors, manifest, options, run, wer
from transcription.audio import RATE, read_audio, stated_duration
from transcription.cache import built_once, cache_path

OURS = (sys.executable, "-m", "bnsite", "transcribe", "--language", "en", "--format", "json")


def peer_command() -> tuple[object, ...]:
    def convert(folder: Path) -> None:
        converter = Path(sys.executable).with_name("ct2-transformers-converter")
        settings = ("--quantization", "int8", "--copy_files", "tokenizer.json", "--force")
        run(converter, "--model", WHISPER, "--output_dir", folder, *settings)

    folder = built_once(cache_path("benchmarks", "faster-whisper"), convert)
    return sys.executable, Path(__file__).with_name("faster_whisper_peer.py"), folder


def speed(data: Path) -> None:
    stories = manifest(data / "speech/voa-stories")
    commands = {"bnsite": (*OURS, "--model", WHISPER), "faster-whisper": peer_command()}
    inputs = [
        ([data / "speech/voa60-video.mp4"], 3),
        ([data / "speech/voa-newscast-2023-10-02.mp3"], 3),
        ([story["path"] for story in stories], 1),
    ]
    for command in commands.values():
        run(*command, *inputs[0][0])
    for files, repeats in inputs:
        audio = sum(map(stated_duration, files))
        turns = [[run(*command, *files) for command in commands.values()] for _ in range(repeats)]
        ours, theirs = (median(turn[n].seconds for turn in turns) for n in (0, 1))
        print(f"{audio:.0f} s of audio: {ours:.1f} s against {theirs:.1f} s, {theirs / ours:.2f}x")
    for name, done in zip(commands, turns[0], strict=True):
        results = map(json.loads, done.output.splitlines())
        texts = [" ".join(word["text"] for word in result["words"]) for result in results]
        errors = list(map(english_errors, [story["text"] for story in stories], texts))
        print(f"{name}: WER {wer(errors):.2f}; on the later seven {wer(errors[7:]):.2f}")


def memory(data: Path, *settings: object) -> None:
    stories = manifest(data / "speech/voa-stories")
    speech = np.concatenate([block for story in stories for block in read_audio(story["path"])])
    with tempfile.TemporaryDirectory() as folder:
        paths = {minutes: Path(folder, f"{minutes}.wav") for minutes in (1, 10, 180)}
        for minutes, path in paths.items():
            write_wav(path, np.resize(speech, minutes * 60 * RATE))
        del speech
        # A child starts with its parent's peak, so a small process in between does the measuring.
        probe = "import sys; from benchmarks.common import run; r = run(*sys.argv[1:]); "
        probe += "print(f'{r.megabytes:.0f} MB, {r.seconds:.0f} s')"
        for minutes, path in paths.items():
            done = run(sys.executable, "-c", probe, *OURS, *settings, path)
            print(f"{settings[1]}, {minutes} minutes: {done.output.strip()}")


def write_wav(path: Path, samples: np.ndarray) -> None:
    with av.open(path, "w") as output:
        stream = output.add_stream("pcm_s16le", RATE, layout="mono")
        for block in np.array_split(samples, len(samples) // RATE // 60 + 1):
            frame = av.AudioFrame.from_ndarray(block[None], format="flt", layout="mono")
            frame.sample_rate = RATE
            output.mux(stream.encode(frame))


def ctc_memory(data: Path) -> None:
    generic, domain = (data / f"text/en-{role}.txt.gz" for role in ("generic", "domain"))
    memory(data, "--model", WAV2VEC2, "--generic-text", generic, "--domain-text", domain)


PARTS = {
    "speed": speed,
    "memory": lambda data: memory(data, "--model", WHISPER),
    "ctc-memory": ctc_memory,
}

if __name__ == "__main__":
    chosen = options(__doc__, PARTS)
    for part in chosen.only:
        PARTS[part](chosen.data)
