import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from transcription.audio.chunks import MARGIN, Timeline, speech_chunks
from transcription.audio.levels import FRAME_SECONDS
from transcription.audio.vad import FRAME
from transcription.words import Word

# Alternating frames of pause and of speech.
runs = st.lists(st.tuples(st.integers(0, 120), st.integers(5, 500)), min_size=1, max_size=8)


def chunks_for(speech, block, longest=10):
    frames = np.repeat(np.arange(len(speech), dtype=np.float32), FRAME).reshape(-1, FRAME)
    detected = [
        (frames[n : n + block], speech[n : n + block], 1) for n in range(0, len(speech), block)
    ]
    return list(speech_chunks(detected, longest))


def probabilities(pauses_and_speech):
    return np.concatenate([np.repeat([0, 1], pair) for pair in [*pauses_and_speech, (20, 0)]])


@given(runs, st.integers(1, 400))
def test_each_frame_of_speech_is_in_exactly_one_chunk(pattern, block):
    speech = probabilities(pattern)

    chunks = chunks_for(speech, block)

    kept = np.concatenate([chunk.timeline.frames for chunk in chunks])
    assert (np.diff(kept) > 0).all()
    assert set(np.flatnonzero(speech)) <= set(kept)
    for chunk in chunks:
        assert chunk.timeline.seconds <= 10
        assert (chunk.samples[::FRAME] == chunk.timeline.frames).all()


def test_a_cut_falls_in_a_pause():
    first, _ = chunks_for(probabilities([(0, 250), (10, 200)]), block=100)

    assert 250 <= first.timeline.frames[-1] < 260


def test_a_long_silence_is_left_out():
    (chunk,) = chunks_for(probabilities([(0, 50), (5000, 50)]), block=300)

    assert len(chunk) == 100 + 3 * MARGIN


def test_short_unsure_bursts_are_not_speech():
    assert chunks_for(0.9 * probabilities([(100, 10)] * 5), block=300) == []


def test_a_word_does_not_stretch_over_audio_that_was_left_out():
    #  chunk      0.........100.........200
    #  recording  0.........100 | 1000......1100
    #  word              90 [=======] 130
    timeline = Timeline(np.r_[0:100, 1000:1100], np.ones(200))

    (word,) = timeline.place([Word("a", 90 * FRAME_SECONDS, 130 * FRAME_SECONDS, 1)])

    assert (word.start, word.end) == pytest.approx((1000 * FRAME_SECONDS, 1030 * FRAME_SECONDS))
