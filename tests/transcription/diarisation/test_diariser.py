import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal

from tests.support import media
from tests.support.analysis import analyse, cut
from tests.support.speaker_model import speaker_model
from transcription.audio import RATE
from transcription.diarisation.clustering import cluster
from transcription.diarisation.speaker_encoders import NemoSpeakerModel, speaker_encoder
from transcription.diarisation.windows import WINDOW, windows_of
from transcription.sounds.analyser import events_in


def test_two_voices_are_told_apart_and_known_when_they_come_back():
    one, other = media.TWO_VOICES
    parts = cut(one, 0, 8), cut(other, 0, 6), cut(one, 8, 12), cut(other, 6, 14)

    analysis = analyse(*parts, encoder=speaker_encoder())

    assert [turn.speaker for turn in analysis.speakers.turns] == [1, 2, 1, 2]
    changes = events_in(analysis.stretches, analysis.speakers.turns)["speaker"]
    assert changes == pytest.approx([8, 14, 18], abs=1)


@pytest.mark.parametrize("seconds", [1, 2, 20])
def test_one_voice_is_one_speaker_however_briefly_it_speaks(seconds):
    analysis = analyse(cut("monday-morning", 0, seconds), encoder=speaker_encoder())

    assert len(analysis.speakers.voiceprints) == 1
    assert len(analysis.speakers.turns) == 1


def test_quick_turns_on_a_telephone_change_at_the_ends_of_sentences():
    parts = [cut(media.TWO_VOICES[n % 2], 2 + n, 4 + n) for n in range(8)]
    band = signal.butter(6, (300, 3400), "bandpass", fs=RATE, output="sos")
    call = signal.sosfilt(band, np.concatenate(parts)).astype(np.float32)

    turns = analyse(call, encoder=speaker_encoder(), sentences=range(2, 16, 2)).speakers.turns

    assert [turn.speaker for turn in turns] == [1, 2] * 4
    assert [turn.start for turn in turns] == pytest.approx(range(0, 16, 2), abs=0.6)


@given(st.lists(st.integers(1, 12), min_size=1, max_size=200), st.lists(st.floats(-5, 90)))
def test_windows_cover_all_the_speech_once_wherever_sentences_start(steps, sentences):
    windows = windows_of(np.cumsum(steps), sentences)

    assert [n for one in windows for n in range(one.first, one.last)] == list(range(len(steps)))
    assert all(0 <= one.heard.start < one.heard.stop <= len(steps) for one in windows)
    assert all(len(one.heard) <= WINDOW for one in windows)


def test_speakers_are_followed_across_pages_and_a_brief_guest_is_kept():
    draw = np.random.default_rng(0)
    truth = np.repeat([0, 1, 0, 2, 0, 1], [300, 200, 150, 2, 150, 100])
    vectors = 1.5 + draw.normal(size=(3, 256))[truth] + draw.normal(size=(len(truth), 256))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)

    labels = cluster(vectors, np.ones(len(truth)), np.full(len(truth), 0.04), same=0.9)

    assert labels.tolist() == truth.tolist()


@pytest.mark.slow
def test_a_nemo_speaker_model_runs_from_its_file(tmp_path):
    encoder = NemoSpeakerModel(speaker_model(tmp_path, [(16, 1, 3)], 8))

    found = analyse(cut("monday-morning", 0, 10), encoder=encoder).speakers

    assert np.linalg.norm(found.voiceprints, axis=1) == pytest.approx(1, abs=1e-3)
    assert found.voiceprints.shape[1] == 8
    assert found.turns[-1].end > 9
