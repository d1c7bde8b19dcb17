from itertools import groupby, product

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import log_softmax

from transcription.lm.kneser_ney import estimate
from transcription.lm.ngrams import BEGIN, END, FIRST_TOKEN, ROOT
from transcription.recognisers.ctc.alignment import align
from transcription.recognisers.ctc.fusion import Fusion
from transcription.recognisers.ctc.vocabulary import Vocabulary, save_vocabulary


@given(st.lists(st.integers(0, 1), max_size=4), st.integers(1, 6), st.integers(0, 99))
def test_alignment_finds_the_best_of_all_paths(tokens, frames, seed):
    scores = log_softmax(np.random.default_rng(seed).normal(size=(frames, 3)), 1).astype("f4")
    totals = [
        scores[range(frames), path].sum()
        for path in product(range(3), repeat=frames)
        if [token for token, _ in groupby(path) if token != 2] == tokens
    ]

    *_, running = align(scores, np.array(tokens, np.int64))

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
