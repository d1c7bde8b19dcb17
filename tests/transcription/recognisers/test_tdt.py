"""A tiny TDT FastConformer learns a few sentences, and goes through a .nemo file."""

import io
import json
import re
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise, product
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from omegaconf import open_dict

from bnsite.cli import main
from tests.support import fastconformer, media
from tests.support.tiny_transducer import (
    MISHEARD,
    PAUSE,
    SAID,
    SENTENCES,
    checkpoint,
    clips,
    joined,
    text_about,
)
from transcription.audio import RATE
from transcription.errors import ModelError
from transcription.lm.builtin import builtin_model
from transcription.lm.glossary import Glossary, Name
from transcription.lm.training import model_from_file
from transcription.recognisers import nemo_checkpoint
from transcription.recognisers.catalogue import load_recogniser
from transcription.recognisers.output import best_path, texts_of, words_of
from transcription.recognisers.saved_pass import read_pass, write_pass
from transcription.recognisers.tdt.alignment import best_moves
from transcription.recognisers.tdt.recogniser import TdtRecogniser
from transcription.runtime.compiled import CompiledNetwork
from transcription.runtime.hub import model_folder
from transcription.runtime.libraries import quiet_nemo
from transcription.systems.evidence import Knowledge
from transcription.systems.lattice import Lattice
from transcription.systems.table import SYSTEMS
from transcription.transcriber import Transcriber, chunks_of
from transcription.words import text_of

ORDER, LEAD = (1, 2, 0, 1), 20
HEARD = " ".join(SENTENCES[n] for n in ORDER)
TRUTH = HEARD.replace(MISHEARD, SAID)
NO_LANGUAGE = SimpleNamespace(score=lambda texts, context: (0, context))

# Training and compiling the model take most of the time.
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def tiny():
    return load_recogniser(str(checkpoint()))


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    return media.write(tmp_path_factory.mktemp("tdt") / "a.wav", joined(ORDER, LEAD))


@pytest.fixture(scope="module")
def domain(tmp_path_factory, english):
    path = tmp_path_factory.mktemp("tdt") / "domain.txt"
    path.write_text(text_about(SAID))
    return model_from_file(path, english)


@pytest.fixture(scope="module")
def generic(tmp_path_factory, english):
    path = tmp_path_factory.mktemp("tdt") / "generic.txt"
    path.write_text(text_about(SAID).replace("Velmora", "One"))
    return model_from_file(path, english)


@pytest.fixture(scope="module")
def output(tiny, recording):
    (only,) = tiny.infer(list(chunks_of(recording, tiny.longest_chunk)), "en", True)
    return only


# Eight-bit weights can move a token by a frame. A word that NeMo gives no length gets 0.02 s.
@pytest.mark.parametrize(("is_compiled", "tolerance"), [(True, 0.101), (False, 0.021)])
def test_greedy_words_and_times_are_nemos_own(tiny, recording, is_compiled, tolerance, monkeypatch):
    if not is_compiled:
        monkeypatch.setattr("transcription.runtime.compiled.load_compiled", lambda *_: None)
        tiny = TdtRecogniser(lambda: str(checkpoint()), model_folder(str(checkpoint())))
    chunks = list(chunks_of(recording, 7))

    nemo = quiet_nemo().models.ASRModel.restore_from(str(checkpoint()), map_location="cpu")
    # In a batch, NeMo reports some durations other than those that it moved by.
    expected = nemo.transcribe(
        [chunk.samples for chunk in chunks], timestamps=True, verbose=False, batch_size=1
    )

    outputs = tiny.infer(chunks, "en", False)

    assert isinstance(tiny._encoder, CompiledNetwork) == is_compiled
    assert len(outputs) > 1
    for ours, theirs in zip(outputs, expected, strict=True):
        assert ours.tokens(slice(None)) == theirs.y_sequence.tolist()
        # NeMo writes the language token, alone or as part of the word before it.
        stamps = [stamp for stamp in theirs.timestamp["word"] if re.sub("<.*>", "", stamp["word"])]
        for word, stamp in zip(words_of(ours.greedy), stamps, strict=True):
            assert word.text == stamp["word"].removesuffix("<|en|>")
            assert word.start == pytest.approx(stamp["start"], abs=tolerance)
            if word.text == stamp["word"]:
                assert word.end == pytest.approx(stamp["end"], abs=tolerance)


def test_special_tokens_are_never_written_and_an_amount_keeps_its_sign(tiny, output):
    assert tiny.vocabulary.tokens.index("<|en|>") in output.tokens(slice(None))
    assert " ".join(texts_of(output.greedy)) == HEARD
    assert tiny.punctuates
    assert tiny.writes_digits


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_system_but_greedy_mends_the_ambiguous_word(
    tiny, recording, domain, english, generic, system
):
    # How sure the tiny model is of the wrong word depends on the processor that trained it.
    weights = replace(tiny.weights, search_model=0.6, word_model=0.6)
    knowledge = Knowledge(english, weights, generic, domain)

    words = Transcriber(tiny, knowledge, system).transcribe(recording)

    assert text_of(words) == (HEARD if system == "greedy" else TRUTH)
    remaining, start = iter(words), LEAD
    for n in ORDER:
        end = start + len(clips()[n]) / RATE
        for _, word in zip(SENTENCES[n].split(), remaining, strict=False):
            assert start - PAUSE <= word.start < word.end <= end + PAUSE
            assert 0 < word.confidence <= 1
        start = end + PAUSE


def test_a_text_that_has_the_other_word_keeps_it(tiny, recording, english, tmp_path):
    (tmp_path / "a.txt").write_text(text_about(MISHEARD))
    knowledge = Knowledge(english, tiny.weights, None, model_from_file(tmp_path / "a.txt", english))

    assert text_of(Transcriber(tiny, knowledge, "domain").transcribe(recording)) == HEARD


def test_the_language_model_steers_nemos_search_itself(tiny, output, domain, english, monkeypatch):
    # A beam so narrow has no room for the less likely word, unless the language model is in it.
    monkeypatch.setattr("transcription.recognisers.tdt.beam.BEAM", 2)
    mixture = Knowledge(english, tiny.weights).only(domain)

    def best(weight):
        (found,) = tiny.search([output], mixture, replace(tiny.weights, search_model=weight))
        return " ".join(texts_of(best_path(found)))

    assert best(0) == HEARD
    assert best(1) == TRUTH


def test_a_name_in_the_glossary_replaces_one_that_sounds_like_it(tiny, recording, english):
    glossary = Glossary([Name("Velmorra")], english)
    knowledge = Knowledge(english, tiny.weights, builtin_model(english), None, glossary)

    assert "Radio Velmorra." in text_of(Transcriber(tiny, knowledge).transcribe(recording))


def test_forced_alignment_scores_the_greedy_words_as_greedy_does(output):
    for arc in output.greedy:
        (same,) = output.force_align([arc.word.text], arc.start, arc.end)
        (other,) = output.force_align(["Goodness"], arc.start, arc.end)

        assert (same.start, same.end) == (arc.start, arc.end)
        assert other.acoustic < same.acoustic - 3
        # Greedy has a language token in this word.
        if arc.word.text not in ("over.", "It"):
            assert same.acoustic >= arc.acoustic - 0.1
            assert arc.start - 0.01 <= same.word.start <= arc.end
    assert output.force_align(["ß"], 0, 1) is None


def test_words_that_share_a_frame_have_arcs_of_their_own(output):
    start = output.greedy[2].start
    path = output.force_align(["is", "a", "day", "over"], start, start + 0.08)

    assert texts_of(Lattice((arc,) for arc in path).best_path(NO_LANGUAGE)) == texts_of(path)
    assert all(a.word.start < a.word.end <= b.word.start for a, b in pairwise(path))


def test_a_kept_pass_searches_exactly_as_a_new_one(tiny, output, domain, english):
    file, mixture = io.BytesIO(), Knowledge(english, tiny.weights).only(domain)
    list(write_pass([[output]], file))

    (restored,) = read_pass(file, tiny)

    assert restored[0].greedy == output.greedy
    assert tiny.search(restored, mixture, tiny.weights) == tiny.search(
        [output], mixture, tiny.weights
    )


def test_an_rnnt_decodes_as_nemo_does_and_a_loop_is_noticed(tmp_path, monkeypatch, domain, english):
    monkeypatch.setenv("BNSITE_CACHE", str(tmp_path))
    monkeypatch.setattr("transcription.runtime.compiled.load_compiled", lambda *_: None)
    torch.manual_seed(0)
    model = fastconformer.build_transducer(tmp_path, SENTENCES, 80, 1, 32, 4, 16, durations=[])
    bias = model.joint.joint_net[-1].bias.data
    bias[20] = 2
    model.save_to(str(tmp_path / "rnnt.nemo"))
    chunks = list(chunks_of(media.write(tmp_path / "a.wav", joined([1])), 20))
    recogniser = load_recogniser(str(tmp_path / "rnnt.nemo"))

    (ours,) = recogniser.infer(chunks, "en", False)
    (theirs,) = model.eval().transcribe([chunks[0].samples], verbose=False)

    assert ours.tokens(slice(None)) == theirs.y_sequence.tolist()
    assert ours.is_looping
    mixture = Knowledge(english, recogniser.weights).only(domain)
    assert all(recogniser.search([ours], mixture, recogniser.weights)[0])


def test_a_transducer_of_another_kind_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("BNSITE_CACHE", str(tmp_path))
    model = fastconformer.build_transducer(tmp_path, SENTENCES, 80, 1, 32, 4, 16)
    with open_dict(model.cfg):
        model.cfg.decoder.blank_as_pad = False
    type(model)(model.cfg).save_to(str(tmp_path / "odd.nemo"))

    with pytest.raises(ModelError, match="a kind of transducer that bnsite cannot run"):
        load_recogniser(str(tmp_path / "odd.nemo"))


def every_score(tokens, blanks, timings, durations, end, frame=0, done=0):
    """Yield the score of each way to the end, by trying them all."""
    frames, count = tokens.shape
    if frame >= end and done == count:
        yield 0 if frame == end or frames == end else -np.inf
    elif frame < frames:
        for emits, n in product(range(1 + (done < count)), range(len(durations))):
            own = (tokens[frame, done] if emits else blanks[frame, done]) + timings[frame, done, n]
            after = frame + max(durations[n], 1 - emits), done + emits
            yield from (
                own + s for s in every_score(tokens, blanks, timings, durations, end, *after)
            )


@given(
    st.integers(1, 4),
    st.integers(1, 3),
    st.booleans(),
    st.sampled_from([[0], [0, 1, 2], [1, 3], [2]]),
    st.randoms(use_true_random=False),
)
def test_forced_alignment_finds_the_best_of_all_ways(frames, count, is_last, durations, random):
    rng, end = np.random.default_rng(random.getrandbits(32)), frames - (not is_last)
    shapes = [(frames, count), (frames, count + 1), (frames, count + 1, len(durations))]
    tokens, blanks, timings = (-rng.random(shape, np.float32) for shape in shapes)
    best = max(every_score(tokens, blanks, timings, durations, end), default=-np.inf)

    path = best_moves(tokens, blanks, timings, np.array(durations), end).tolist()

    found = 0 if path else -np.inf
    for frame, done, emits, move in path:
        ways = (n for n, d in enumerate(durations) if max(d, 1 - emits) == move)
        found += (tokens if emits else blanks)[frame, done]
        found += max(timings[frame, done, n] for n in ways)
    assert found == pytest.approx(best, abs=1e-5)


def test_large_matrices_are_held_in_sixteen_bits_and_give_the_same_words(monkeypatch):
    monkeypatch.setattr(nemo_checkpoint, "LARGE", 64 * 64)
    model = nemo_checkpoint.restore.__wrapped__(str(checkpoint()))

    (found,) = model.transcribe([joined([1])], verbose=False)

    assert torch.float16 in {weight.dtype for weight in model.encoder.parameters()}
    assert found.text == SENTENCES[1]


def test_the_command_takes_the_file_and_a_text(recording, tmp_path, monkeypatch, capsys):
    (tmp_path / "a.txt").write_text(text_about(SAID))
    options = ["--language", "en", "--model", checkpoint(), "--domain-text", tmp_path / "a.txt"]
    command = ["bnsite", "transcribe", recording, "--format", "json", *options]
    monkeypatch.setattr("sys.argv", list(map(str, command)))

    with suppress(SystemExit):
        main()

    words = json.loads(capsys.readouterr().out)["words"]
    assert " ".join(word["text"] for word in words) == TRUTH
