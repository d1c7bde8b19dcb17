"""The full-size 110m FastConformer with random weights: speed only, against NeMo's transcribe()."""

import tempfile
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import torch

from benchmarks.common import manifest, options
from tests.support import fastconformer
from transcription.lm.articles import read_lines
from transcription.recognisers.catalogue import load_recogniser
from transcription.transcriber import chunks_of


def random_model(data: Path, folder: Path) -> tuple:
    """The model, and the path of its file."""
    sentences = list(islice(read_lines(data / "text/en-domain.txt.gz"), 3000))
    torch.manual_seed(0)
    model = fastconformer.build(folder, sentences, 1024, layers=17, width=512, channels=256).eval()
    # Random weights would write a token in every frame, which no trained model does.
    model.ctc_decoder.decoder_layers[0].bias.data[-1] = 1.5
    model.change_decoding_strategy(decoder_type="ctc")
    model.save_to(str(folder / "random.nemo"))
    return model, str(folder / "random.nemo")


def main(data: Path, folder: Path) -> None:
    model, path = random_model(data, folder)
    ours = load_recogniser(path)
    stories = manifest(data / "speech/voa-stories")[:3]
    chunks = [chunk for story in stories for chunk in chunks_of(story["path"], ours.longest_chunk)]
    speech = sum(chunk.timeline.seconds for chunk in chunks)

    def speed(transcribe: Callable[[list], object]) -> float:
        transcribe(chunks[:2])
        began = time.perf_counter()
        transcribe(chunks)
        return speech / (time.perf_counter() - began)

    mine = speed(lambda some: [output.greedy for output in ours.infer(some, "en", False)])
    theirs = speed(lambda some: model.transcribe([c.samples for c in some], verbose=False))
    print(f"{speech:.0f} s: {mine:.0f}x real time against {theirs:.0f}x, {mine / theirs:.2f}x")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(options(__doc__).data, Path(scratch))
