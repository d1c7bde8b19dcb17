import jiwer
import pytest
from hypothesis import given
from hypothesis import strategies as st

from transcription.scoring.wer import word_errors

sentences = st.lists(st.sampled_from("abcd"), max_size=8)


@given(sentences.filter(bool), sentences)
def test_word_errors_agree_with_jiwer(reference, hypothesis):
    expected = jiwer.wer(" ".join(reference), " ".join(hypothesis))

    assert word_errors(reference, hypothesis).rate == pytest.approx(expected)
