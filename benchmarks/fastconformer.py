"""Full-size FastConformers with random weights: speed and memory only, against NeMo's transcribe().

`ctc` has the size of parakeet-tdt_ctc-110m, and `tdt` that of parakeet-tdt-0.6b-v3.
"""

import io
import os
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import torch

from benchmarks.common import manifest, options, run
from tests.support import fastconformer
from transcription.audio.chunks import Chunk
from transcription.languages import get_language
from transcription.lm.articles import read_lines
from transcription.lm.training import model_from_file
from transcription.recognisers.base import Recogniser, sample_speech
from transcription.recognisers.catalogue import load_recogniser
from transcription.recognisers.saved_pass import write_pass
from transcription.systems.evidence import Knowledge
from transcription.transcriber import chunks_of

TEXT = "text/en-domain.txt.gz"
LOAD = "from transcription.recognisers.catalogue import load_recogniser; load_recogniser({!r})"


def random_model(data: Path, folder: Path) -> tuple:
    """The hybrid, and the path of its file."""
    sentences = list(islice(read_lines(data / TEXT), 3000))
    torch.manual_seed(0)
    model = fastconformer.build(folder, sentences, 1024, layers=17, width=512, channels=256).eval()
    # Random weights would write a token in every frame, which no trained model does.
    model.ctc_decoder.decoder_layers[0].bias.data[-1] = 1.5
    model.change_decoding_strategy(decoder_type="ctc")
    model.save_to(str(folder / "random.nemo"))
    return model, str(folder / "random.nemo")


@torch.no_grad()
def random_transducer(data: Path, folder: Path) -> tuple:
    """The TDT model, and the path of its file."""
    sentences = list(islice(read_lines(data / TEXT), 20_000))
    torch.manual_seed(0)
    model = fastconformer.build_transducer(folder, sentences, 8192, 24, 1024, 256, 640).eval()
    # Make it step as a trained model does: a few frames at a time, and most steps a token.
    signal, blank = torch.tensor(sample_speech()[None]), model.decoder.blank_idx
    encoded, _ = model(input_signal=signal, input_signal_length=torch.tensor([signal.shape[1]]))
    model.joint.enc.bias -= model.joint.enc(encoded[0].T).mean(0)
    logits = model.joint.joint_net(model.joint.enc(encoded[0].T))
    bias = model.joint.joint_net[-1].bias
    bias[blank] += (logits[:, :blank].amax(1) - logits[:, blank]).quantile(0.2)
    bias[blank + 1 :] += torch.tensor([-9, 0, 0, 0, 0]) - logits[:, blank + 1 :].mean(0)
    model.save_to(str(folder / "random-tdt.nemo"))
    return model, str(folder / "random-tdt.nemo")


def speed(work: Callable[[list], object], items: list) -> float:
    """How many times faster than real time the work is done, once it is warm."""
    work(items[:2])
    began = time.perf_counter()
    work(items)
    return sum(item.timeline.seconds for item in items) / (time.perf_counter() - began)


def compare(model: torch.nn.Module, ours: Recogniser, chunks: list[Chunk], data: Path) -> None:
    speech = sum(chunk.timeline.seconds for chunk in chunks)
    mine = speed(lambda some: [output.greedy for output in ours.infer(some, "en", False)], chunks)
    theirs = speed(lambda some: model.transcribe([c.samples for c in some], verbose=False), chunks)
    print(f"{speech:.0f} s: {mine:.0f}x real time against {theirs:.0f}x, {mine / theirs:.2f}x")

    outputs, kept = ours.infer(chunks, "en", True), io.BytesIO()
    list(write_pass([outputs], kept))
    print(f"The kept pass: {kept.tell() / 1e6 * 3600 / speech:.0f} MB an hour")
    english = get_language("en")
    mixture = Knowledge(english, ours.weights).only(model_from_file(data / TEXT, english))
    searched = speed(lambda some: ours.search(some, mixture, ours.weights), outputs)
    print(f"One search: {searched:.0f}x real time")


def main(build: Callable[[Path, Path], tuple], data: Path, folder: Path) -> None:
    model, path = build(data, folder)
    conversion = run(sys.executable, "-c", LOAD.format(path))
    print(f"The first conversion: {conversion.seconds:.0f} s, {conversion.megabytes:.0f} MB")
    ours = load_recogniser(path)
    stories = manifest(data / "speech/voa-stories")[:3]
    chunks = [chunk for story in stories for chunk in chunks_of(story["path"], ours.longest_chunk)]
    compare(model, ours, chunks, data)


if __name__ == "__main__":
    builders = {"ctc": random_model, "tdt": random_transducer}
    chosen = options(__doc__, builders)
    for part in chosen.only:
        print(part)
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["BNSITE_CACHE"] = scratch
            main(builders[part], chosen.data, Path(scratch))
