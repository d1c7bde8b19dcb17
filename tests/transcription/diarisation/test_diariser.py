import numpy as np
import pytest

from tests.support import media
from tests.support.analysis import analyse, cut
from tests.support.speaker_model import speaker_model
from transcription.diarisation.speaker_encoders import NemoSpeakerModel, speaker_encoder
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


@pytest.mark.slow
def test_a_nemo_speaker_model_runs_from_its_file(tmp_path):
    encoder = NemoSpeakerModel(speaker_model(tmp_path, [(16, 1, 3)], 8))

    found = analyse(cut("monday-morning", 0, 10), encoder=encoder).speakers

    assert np.linalg.norm(found.voiceprints, axis=1) == pytest.approx(1, abs=1e-3)
    assert found.voiceprints.shape[1] == 8
    assert found.turns[-1].end > 9
