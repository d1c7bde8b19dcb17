from hypothesis import given
from hypothesis import strategies as st

from transcription.diarisation.turns import speakers_of
from transcription.languages import get_language
from transcription.words import Word


@given(
    st.lists(st.sampled_from(["a", "b."]), min_size=1, max_size=30),
    st.sets(st.floats(-2, 20), min_size=1),
)
def test_each_word_has_one_speaker_and_turns_keep_their_order(texts, starts):
    words = [Word(text, n / 2, n / 2 + 0.4, 1) for n, text in enumerate(texts)]
    turns = [(start, start, n) for n, start in enumerate(sorted(starts), 1)]

    speakers = speakers_of(words, turns, get_language("en"))

    assert len(speakers) == len(words)
    assert speakers == sorted(speakers)


def test_a_sentences_last_word_keeps_its_speaker_though_it_is_timed_into_the_pause():
    timed = [("steal", 0, 0.3), ("any", 0.3, 0.7), ("funds.", 0.7, 1.5), ("Reuters", 1.7, 2.1)]
    words = [Word(text, start, end, 1) for text, start, end in timed]

    speakers = speakers_of(words, [(0, 0.67, 1), (0.67, 9, 2)], get_language("en"))

    assert speakers == [1, 1, 1, 2]
