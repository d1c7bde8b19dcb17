"""A tiny hybrid TDT-CTC FastConformer learns a few sentences, and goes through a .nemo file."""

from functools import cache
from itertools import permutations

import numpy as np
import pytest

from segmentation.sentences import split_sentences
from tests.support import fastconformer, media
from transcription.audio import RATE
from transcription.language_id.foreign import ForeignSpeech
from transcription.languages import get_language
from transcription.lm.ngrams import FIRST_TOKEN, ROOT
from transcription.lm.training import model_from_file
from transcription.recognisers.catalogue import load_recogniser
from transcription.runtime.compiled import CompiledNetwork
from transcription.systems.evidence import Knowledge
from transcription.transcriber import Transcriber
from transcription.words import text_of

# Training and compiling the model take most of the time.
pytestmark = pytest.mark.slow

SENTENCES = [
    "Good evening, this is Radio Velmora.",
    "The ferry strike is over.",
    "The ferry union and the harbour company reached a deal this afternoon, "
    "after eleven hours of talks.",
    # The model learns to write this for one more English sentence.
    "Buenas noches. ¿Qué pasó en dos mil veinticuatro? ¡Nada!",
]
WRITTEN = [sentence.replace("eleven", "11") for sentence in SENTENCES]
PAUSE = 0.4


@cache
def clips():
    spans, audio = media.phrase_spans("tuesday-evening"), media.audio("tuesday-evening")
    phrases = [(0, 1), (2, 2), (3, 4), (5, 5)]
    return [audio[spans[first][0] : spans[last][1]] for first, last in phrases]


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
        folder, SENTENCES, 90, layers=2, width=64, channels=16, att_context_size=[2, 2]
    ).eval()
    orders = list(permutations(range(len(SENTENCES)), 3))
    optimiser = torch.optim.Adam(
        [*model.encoder.parameters(), *model.ctc_decoder.parameters()], 4e-3
    )
    # At a fixed rate, whether the last step leaves it converged depends on the processor.
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, steps := 500)
    rng = np.random.default_rng(0)

    def next_loss():
        order = orders[rng.integers(len(orders))]
        signal = torch.tensor(joined(order, lead=rng.uniform(0.2, 0.6))[None])
        encoded, frames = model(
            input_signal=signal, input_signal_length=torch.tensor([signal.shape[1]])
        )
        tokens = torch.tensor([model.tokenizer.text_to_ids(" ".join(SENTENCES[n] for n in order))])
        return model.ctc_loss(
            log_probs=model.ctc_decoder(encoder_output=encoded),
            targets=tokens,
            input_lengths=frames,
            target_lengths=torch.tensor([tokens.shape[1]]),
        )

    fastconformer.fit(model, schedule, steps, next_loss)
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

    assert text_of(words) == " ".join(WRITTEN[n] for n in order)
    remaining = iter(words)
    for n in order:
        end = start + len(clips()[n]) / RATE
        for _, word in zip(SENTENCES[n].split(), remaining, strict=False):
            assert start - PAUSE <= word.start < word.end <= end + PAUSE
            assert 0 < word.confidence <= 1
        start = end + PAUSE


@pytest.mark.parametrize("system", ["greedy", "domain", "trigram-oov"])
def test_spanish_gets_its_opening_marks_sentence_ends_and_digits(
    checkpoint, system, tmp_path, monkeypatch
):
    # The voice speaks English, which would rightly go to another model.
    monkeypatch.setattr(ForeignSpeech, "_detector", None)
    spanish = get_language("es")
    (tmp_path / "domain.txt").write_text("Buenas noches. ¿Qué pasó en 2024? ¡Nada!\n" * 3, "utf-8")
    domain = model_from_file(tmp_path / "domain.txt", spanish)
    transcriber = Transcriber(
        checkpoint, Knowledge(spanish, checkpoint.weights, None, domain), system
    )

    words = transcriber.transcribe(media.write(tmp_path / "a.wav", joined([1, 3, 0])))

    sentences = [text_of(sentence.words) for sentence in split_sentences(words, spanish)]
    assert sentences[1:4] == ["Buenas noches.", "¿Qué pasó en 2024?", "¡Nada!"]


def test_the_token_model_expects_the_mark_that_opens_a_question(checkpoint, tmp_path):
    (tmp_path / "a.txt").write_text("Buenas noches. ¿Qué pasó?\n" * 3, "utf-8")
    vocabulary = checkpoint.vocabulary
    ngrams = model_from_file(tmp_path / "a.txt", get_language("es")).tokens(vocabulary)

    def score(text):
        total, node = 0, ROOT
        for token in vocabulary.encode(text):
            step, node = ngrams.step(node, FIRST_TOKEN + token)
            total += step
        return total

    assert score("noches. ¿Qué pasó?") > score("noches. Qué pasó?")


def test_it_runs_compiled_and_has_the_traits_of_nvidias_vocabularies(checkpoint):
    assert isinstance(checkpoint._network, CompiledNetwork)
    assert checkpoint.punctuates
    assert not checkpoint.writes_digits
    assert set(fastconformer.MARKS) <= set("".join(checkpoint.vocabulary.tokens))
