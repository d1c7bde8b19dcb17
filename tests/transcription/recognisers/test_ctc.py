from itertools import groupby, product

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import log_softmax

from transcription.audio.chunks import Timeline
from transcription.lm.kneser_ney import estimate
from transcription.lm.ngrams import BEGIN, END, FIRST_TOKEN, ROOT
from transcription.recognisers.ctc.alignment import align
from transcription.recognisers.ctc.fusion import Fusion
from transcription.recognisers.ctc.output import CtcOutput
from transcription.recognisers.ctc.vocabulary import Vocabulary, save_vocabulary
from transcription.recognisers.output import texts_of


@given(st.lists(st.integers(0, 1), max_size=4), st.integers(1, 6), st.integers(0, 99))
def test_alignment_finds_the_best_of_all_paths(tokens, frames, seed):
    scores = log_softmax(np.random.default_rng(seed).normal(size=(frames, 3)), 1).astype("f4")
    totals = [
        scores[range(frames), path].sum()
        for path in product(range(3), repeat=frames)
        if [token for token, _ in groupby(path) if token != 2] == tokens
    ]

    running = align(scores, np.array(tokens, np.int64)).totals

    assert running[-1] == pytest.approx(max(totals, default=-np.inf), abs=1e-4)


def test_fusion_mixes_two_models_linearly():
    rng = np.random.default_rng(0)
    streams = [np.r_[BEGIN, rng.integers(0, 4, 200) + FIRST_TOKEN, END] for _ in range(2)]
    first, second = (estimate(stream, FIRST_TOKEN + 4, 3) for stream in streams)
    fusion = Fusion([(first, 0.3), (second, 0.7)], 4, [([1], [])])

    _, states = fusion.advance(fusion.get_init_states(1, bos=True))
    scores, _ = fusion.advance(torch.tensor([states[0, 2]]))

    def after_1_2(model, token):
        node = ROOT
        for each in (1, 2, token):
            score, node = model.step(node, FIRST_TOKEN + each)
        return np.exp(score)

    expected = [0.3 * after_1_2(first, t) + 0.7 * after_1_2(second, t) for t in range(4)]
    assert scores[0].exp().tolist() == pytest.approx(expected, rel=1e-4)


def test_letters_spell_any_word_in_the_models_own_style(tmp_path):
    save_vocabulary(tmp_path, ["<unk>", "▁", *"ABCEFJOS'"])
    vocabulary = Vocabulary(tmp_path)

    tokens = [*vocabulary.encode("José's"), *vocabulary.encode("café-sea.")]

    assert [text for text, _ in vocabulary.words(tokens)] == ["jose's", "cafe", "sea"]


def vocabulary_of(folder, spelling):
    """Return a vocabulary with the tokens that spaces separate in `spelling`, and their numbers."""
    known = list(dict.fromkeys(spelling.split()))
    save_vocabulary(folder, known)
    return Vocabulary(folder), [known.index(token) for token in spelling.split()]


@pytest.mark.parametrize(
    ("spelling", "words"),
    [
        ("▁no ches . ▁¿ Qué ▁tal ?", "noches. ¿Qué tal?"),
        ("▁no ches . ▁ ¿ Qué ▁tal ?", "noches. ¿Qué tal?"),
        ("▁no ches . ▁¡ ▁Qué ▁tal !", "noches. ¡Qué tal!"),
        ("▁no ches . ¿ Qué ▁tal ?", "noches. ¿Qué tal?"),
        ("▁no ches ▁. ▁¿Qué ▁tal ▁¿", "noches. ¿Qué tal"),
        ('▁He ▁said ▁" no " ▁( twice ) ▁it \' s', 'He said "no" (twice) it\'s'),
        ("N o . ▁ ¿ Y ? ▁", "No. ¿Y?"),
    ],
)
def test_an_opening_mark_belongs_to_the_word_after_it(tmp_path, spelling, words):
    vocabulary, tokens = vocabulary_of(tmp_path, spelling)

    found = vocabulary.words(tokens)

    assert [text for text, _ in found] == words.split()
    assert sum(length for _, length in found) == len(tokens)


def test_an_utterance_is_cut_before_the_mark_that_opens_it(tmp_path):
    vocabulary, tokens = vocabulary_of(tmp_path, "▁Buenas ▁noches . ▁¿ Qué ?")
    path = np.full(100, vocabulary.blank)
    path[[5, 50, 52, 70, 80, 85]] = tokens
    scores = np.where(np.eye(vocabulary.blank + 1)[path], 0, -20)
    output = CtcOutput(Timeline(np.arange(250), np.ones(250)), scores, vocabulary)

    assert len(output.utterances) == 2
    assert texts_of(output.greedy) == ("Buenas", "noches.", "¿Qué?")


@pytest.mark.parametrize(("spelling", "has_digits"), [("▁a <0x31> ▁b", False), ("▁a ▁19", True)])
def test_a_vocabulary_knows_whether_it_has_digits(tmp_path, spelling, has_digits):
    assert vocabulary_of(tmp_path, spelling)[0].has_digits == has_digits


def test_a_vocabulary_without_an_exclamation_mark_ends_the_sentence_all_the_same(tmp_path):
    vocabulary, _ = vocabulary_of(tmp_path, "Y a ¿ ? .")

    assert vocabulary.styled("¡Ya!") == "Ya."
