"""Whole processes against their peers, the site against the command, and peak memory."""

import json
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

import av
import httpx
import numpy as np
import psutil

from benchmarks.common import WAV2VEC2, WHISPER, english_errors, manifest, options, run, wer
from tests.support.site import BNSITE, Site, environment
from transcription.audio import RATE
from transcription.audio.containers import stated_duration
from transcription.audio.mixing import read_audio
from transcription.runtime.cache import built_once, cache_path

OURS = (sys.executable, "-m", "bnsite", "transcribe", "--language", "en", "--format", "json")
HERE = Path(__file__).parent


def faster_whisper(model: str) -> tuple[object, ...]:
    def convert(folder: Path) -> None:
        converter = Path(sys.executable).with_name("ct2-transformers-converter")
        settings = ("--quantization", "int8", "--copy_files", "tokenizer.json", "--force")
        run(converter, "--model", model, "--output_dir", folder, *settings)

    folder = built_once(cache_path("benchmarks", "faster-whisper", model), convert)
    return sys.executable, HERE / "faster_whisper_peer.py", folder


def side_by_side(
    data: Path, ours: tuple, theirs: tuple, repeats: int, first_story: int = 7
) -> None:
    """A minute, five minutes, and the VOA stories from one on."""
    stories = manifest(data / "speech/voa-stories")[first_story:]
    inputs = [
        ([data / "speech/voa60-video.mp4"], repeats),
        ([data / "speech/voa-newscast-2023-10-02.mp3"], repeats),
        ([story["path"] for story in stories], 1),
    ]
    for command in (ours, theirs):
        run(*command, *inputs[0][0])
    for files, count in inputs:
        turns = [[run(*command, *files) for command in (ours, theirs)] for _ in range(count)]
        mine, other = (median(turn[n].seconds for turn in turns) for n in (0, 1))
        minutes = sum(map(stated_duration, files)) / 60
        print(
            f"  {minutes:.0f} min: {mine:.1f} s against {other:.1f} s, {other / mine:.2f}x",
            flush=True,
        )
    for name, done in zip(("bnsite", "the peer"), turns[0], strict=True):
        results = map(json.loads, done.output.splitlines())
        texts = [" ".join(word["text"] for word in result["words"]) for result in results]
        errors = map(english_errors, [story["text"] for story in stories], texts, strict=True)
        print(f"  {name}: WER {wer(errors):.2f}")


def whisper(model: str, data: Path, repeats: int = 1, first_story: int = 7) -> None:
    side_by_side(data, (*OURS, "--model", model), faster_whisper(model), repeats, first_story)


def without_bf16(data: Path) -> None:
    """Both are held to AVX2, with neither bfloat16 nor VNNI, as on an older server."""
    held = {"ONEDNN_MAX_CPU_ISA": "AVX2", "CT2_FORCE_CPU_ISA": "AVX2", "BNSITE_PRECISION": "f32"}
    held["BNSITE_CACHE"] = str(cache_path("benchmarks", "avx2"))
    env = ("env", *(f"{name}={value}" for name, value in held.items()))
    side_by_side(data, (*env, *OURS, "--model", WHISPER), (*env, *faster_whisper(WHISPER)), 1, 11)


def both_texts(data: Path) -> tuple[object, ...]:
    generic, domain = (data / f"text/en-{role}.txt.gz" for role in ("generic", "domain"))
    return "--model", WAV2VEC2, "--generic-text", generic, "--domain-text", domain


def wav2vec2(data: Path) -> None:
    side_by_side(
        data,
        (*OURS, *both_texts(data)),
        (sys.executable, HERE / "transformers_peer.py", WAV2VEC2),
        1,
        11,
    )


def through_the_site(data: Path) -> None:
    """From the upload's start until a search finds it, and until the last job on it has ended."""
    stories = manifest(data / "speech/voa-stories")[7:]
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder, "site"), "--no-demo") as site:
        write_wav(
            long := Path(folder, "long.wav"),
            np.concatenate([b for s in stories for b in read_audio(s["path"])]),
        )
        api = httpx.Client(
            base_url=f"{site.address}/api/v1/", headers={"Authorization": f"Bearer {site.token()}"}
        )
        about = {"name": "News", "language": "en", "model": WHISPER}
        collection = {"collection": api.post("collections/", json=about).json()["id"]}
        files = data / "speech/voa60-video.mp4", data / "speech/voa-newscast-2023-10-02.mp3", long
        for path in files:
            before, began = api.get("search/").json()["count"], time.perf_counter()
            api.post(
                "uploads/whole/", data=collection, files={"files": (path.name, path.read_bytes())}
            )
            # The log is watched first, since searching again and again would slow the worker.
            site.wait_for(f"Transcription of {path.stem} is done")
            while api.get("search/").json()["count"] == before:
                time.sleep(0.25)
            found = time.perf_counter() - began
            while any(
                api.get("jobs/", params={"state": one}).json()["count"]
                for one in ("waiting", "running")
            ):
                time.sleep(0.25)
            done = time.perf_counter() - began
            # The first loads the models.
            if path != files[0]:
                plain, voiced = (
                    run(*OURS, "--model", WHISPER, *more, path).seconds
                    for more in ((), ["--speakers"])
                )
                print(
                    f"  {stated_duration(path) / 60:.0f} min: searchable in {found:.1f} "
                    f"s, done in {done:.1f} s; the command "
                    f"takes {plain:.1f} s ({plain / found:.2f}x), or {voiced:.1f} s with "
                    f"speakers ({voiced / found:.2f}x)"
                )


def workers(data: Path) -> None:
    """One worker on one core, one on two, and two with a core each."""
    files = [story["path"] for story in manifest(data / "speech/voa-stories")[8:]]
    for cores in (["0"], ["0,1"], ["0", "1"]):
        with (
            tempfile.TemporaryDirectory() as folder,
            Site(Path(folder), "--no-demo", "--no-worker") as site,
        ):
            site.run("import", *files, "--collection", "News", "--language", "en")
            began = time.perf_counter()
            own = [
                subprocess.Popen(
                    ["taskset", "-c", one, *BNSITE, "worker"],
                    env=environment(site.folder / "data"),
                    stderr=site.log.open("a"),
                )
                for one in cores
            ]
            site.wait_for(f"(?s)(Transcription of \\S+ is done.*){{{len(files)}}}")
            print(
                f"  On cores {cores}: "
                f"{sum(map(stated_duration, files)) / (time.perf_counter() - began):.0f} "
                f"times real time"
            )
            print(
                f"  {psutil.Process(own[0].pid).memory_info().rss / 1e6:.0f} MB a worker; "
                f"the site {psutil.Process(site.process.pid).memory_info().rss / 1e6:.0f} MB"
            )
            kept = run("du", "-sk", site.folder / "data/media/keptpass").output.split()[0]
            print(
                f"  {int(kept) / 1000 / sum(map(stated_duration, files)) * 3600:.1f} MB "
                f"of kept passes an hour"
            )
            for worker in own:
                worker.terminate()
                worker.wait()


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


PARTS = {
    "base": partial(whisper, WHISPER, repeats=3, first_story=0),
    "small": partial(whisper, "openai/whisper-small"),
    "avx2": without_bf16,
    "wav2vec2": wav2vec2,
    "site": through_the_site,
    "workers": workers,
    "memory": lambda data: memory(data, "--model", WHISPER),
    "ctc-memory": lambda data: memory(data, *both_texts(data)),
}

if __name__ == "__main__":
    chosen = options(__doc__, PARTS)
    for part in chosen.only:
        print(part, flush=True)
        PARTS[part](chosen.data)
