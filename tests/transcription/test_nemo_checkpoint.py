"""A tiny hybrid TDT-CTC FastConformer learns three sentences, and goes through a .nemo file."""

from functools import cache
from itertools import permutations

import numpy as np
import pytest

from tests.support import fastconformer, media
from transcription.audio import RATE
from transcription.lm.training import model_from_file
from transcription.recognisers.catalogue import load_recogniser
from transcription.runtime.compiled import CompiledNetwork
from transcription.systems.evidence import Knowledge
from transcription.transcriber import Transcriber
from transcription.words import text_of

SENTENCES = [
    "Good evening, this is Radio Velmora.",
    "The ferry strike is over.",
    "The ferry union and the harbour company reached a deal this afternoon, "
    "after eleven hours of talks.",
]
PAUSE = 0.4


@cache
def clips():
    spans, audio = media.phrase_spans("tuesday-evening"), media.audio("tuesday-evening")
    return [audio[spans[first][0] : spans[last][1]] for first, last in [(0, 1), (2, 2), (3, 4)]]


def joined(order, lead=PAUSE):
    parts = [part for n in order for part in (clips()[n], media.silence(PAUSE))]
    return np.concatenate([media.silence(lead), *parts])


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    import torch

    folder = tmp_path_factory.mktemp("nemo")
    torch.manual_seed(0)
    # It sees only a second around each frame, so it has to place a word where the word is said.
    model = fastconformer.build(
        folder, SENTENCES, 60, layers=2, width=64, channels=16, att_context_size=[2, 2]
    ).eval()
    orders = list(permutations(range(len(SENTENCES))))
    optimiser = torch.optim.Adam(
        [*model.encoder.parameters(), *model.ctc_decoder.parameters()], 4e-3
    )
    rng = np.random.default_rng(0)
    for step in range(300):
        order = orders[step % len(orders)]
        signal = torch.tensor(joined(order, lead=rng.uniform(0.2, 0.6))[None])
        encoded, frames = model(
            input_signal=signal, input_signal_length=torch.tensor([signal.shape[1]])
        )
        tokens = torch.tensor([model.tokenizer.text_to_ids(" ".join(SENTENCES[n] for n in order))])
        loss = model.ctc_loss(
            log_probs=model.ctc_decoder(encoder_output=encoded),
            targets=tokens,
            input_lengths=frames,
            target_lengths=torch.tensor([tokens.shape[1]]),
        )
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimiser.step()
    model.save_to(str(folder / "tiny.nemo"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BNSITE_CACHE", str(folder / "cache"))
        return load_recogniser(str(folder / "tiny.nemo"))


@pytest.mark.parametrize("system", ["greedy", "domain", "rover", "trigram-oov"])
def test_it_gives_its_sentences_back_with_times(
    checkpoint, system, english, demo_articles, tmp_path
):
    (tmp_path / "domain.txt").write_text("\n".join(SENTENCES * 3))
    domain = model_from_file(tmp_path / "domain.txt", english)
    knowledge = Knowledge(english, checkpoint.weights, demo_articles, domain)
    order, start = (1, 2, 0), 20
    recording = media.write(tmp_path / "a.wav", joined(order, lead=start))

    words = Transcriber(checkpoint, knowledge, system).transcribe(recording)

    assert text_of(words) == " ".join(SENTENCES[n] for n in order)
    remaining = iter(words)
    for n in order:
        end = start + len(clips()[n]) / RATE
        for _, word in zip(SENTENCES[n].split(), remaining, strict=False):
            assert start - PAUSE <= word.start < word.end <= end + PAUSE
            assert 0 < word.confidence <= 1
        start = end + PAUSE


def test_it_runs_compiled_and_keeps_its_own_punctuation(checkpoint):
    assert isinstance(checkpoint._network, CompiledNetwork)
    assert checkpoint.punctuates
