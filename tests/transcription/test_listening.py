from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal

from tests.support import media
from tests.support.speaker_model import speaker_model
from transcription.audio import RATE
from transcription.diarisation.speaker_encoders import NemoSpeakerModel, speaker_encoder
from transcription.diarisation.turns import speakers_of
from transcription.languages import get_language
from transcription.sounds.analyser import AudioAnalyser, events_in
from transcription.sounds.fingerprints import PEAK, Fingerprint
from transcription.sounds.repeats import Library, Repeat, new_repeats
from transcription.words import Word


@pytest.fixture
def hear(tmp_path):
    def heard(*parts, encoder=None, codec="pcm_s16le", name="a.wav"):
        return AudioAnalyser(encoder).finish(
            media.write(tmp_path / name, np.concatenate(parts), codec)
        )

    return heard


def cut(bulletin, start, end):
    return media.audio(bulletin)[int(start * RATE) : int(end * RATE)].copy()


def commonest(heard):
    seconds = Counter()
    for start, end, *label in heard.stretches:
        seconds[" ".join(label).strip()] += end - start
    return seconds.most_common(1)[0][0]


def hiss(seconds, level):
    return (level * np.random.default_rng(0).standard_normal(seconds * RATE)).astype(np.float32)


def test_two_voices_are_told_apart_and_known_when_they_come_back(hear):
    one, other = media.TWO_VOICES
    parts = cut(one, 0, 8), cut(other, 0, 6), cut(one, 8, 12), cut(other, 6, 14)

    heard = hear(*parts, encoder=speaker_encoder())

    assert [turn.speaker for turn in heard.speakers.turns] == [1, 2, 1, 2]
    changes = events_in(heard.stretches, heard.speakers.turns)["speaker"]
    assert changes == pytest.approx([8, 14, 18], abs=1)


@pytest.mark.parametrize("seconds, speakers", [(1, 1), (2, 1), (20, 1)])
def test_one_voice_is_one_speaker_however_briefly_it_speaks(hear, seconds, speakers):
    heard = hear(cut("monday-morning", 0, seconds), encoder=speaker_encoder())

    assert len(heard.speakers.voiceprints) == len(heard.speakers.turns) == speakers


def test_silence_has_no_speakers_and_no_fingerprint(hear):
    heard = hear(media.silence(3), encoder=speaker_encoder())

    assert (heard.speakers.turns, len(heard.fingerprint.peaks)) == ([], 0)
    assert heard.stretches == [(0, pytest.approx(3, abs=0.04), "silence", "")]


def test_a_nemo_speaker_model_runs_from_its_file(hear, tmp_path):
    encoder = NemoSpeakerModel(speaker_model(tmp_path, [(16, 1, 3)], 8))

    found = hear(cut("monday-morning", 0, 10), encoder=encoder).speakers

    assert np.linalg.norm(found.voiceprints, axis=1) == pytest.approx(1, abs=1e-3)
    assert found.voiceprints.shape[1] == 8 and found.turns[-1].end > 9


def test_sounds_follow_one_another_on_the_timeline(hear):
    heard = hear(cut("monday-morning", 0, 10), media.music(8), media.silence(6), hiss(8, 0.02))

    long = [stretch for stretch in heard.stretches if stretch.end - stretch.start > 3]
    assert [stretch.sound for stretch in long] == ["speech", "music", "silence", "noise"]
    assert all(before.end == after.start for before, after in pairwise(heard.stretches))


@pytest.mark.parametrize(
    "condition, spoil",
    [
        ("clean", lambda speech: speech),
        ("noise", lambda speech: speech + hiss(20, 0.025)),
        ("music", lambda speech: speech + media.music(20) / 2),
        (
            "telephone",
            lambda speech: signal.sosfilt(
                signal.butter(8, (300, 3400), "bandpass", fs=RATE, output="sos"), speech
            ),
        ),
    ],
)
def test_speech_gets_its_condition(hear, condition, spoil):
    assert commonest(hear(spoil(cut("monday-morning", 0, 20)))) == f"speech {condition}"


def test_a_sting_is_found_by_repeating_and_then_under_a_voice(hear):
    sting = media.music(4)
    first = hear(cut("monday-morning", 0, 7), sting, cut("monday-morning", 7, 12)).fingerprint
    second = hear(cut("monday-evening", 5, 8), sting, codec="libmp3lame", name="a.mp3").fingerprint
    speech = cut("tuesday-morning", 5, 25)
    speech[12 * RATE :][: len(sting)] += sting

    ((start, end),) = new_repeats(second, [first], Library([]))
    library = Library([Repeat(7, second.between(start, end), end - start)])

    assert (start, end) == pytest.approx((3, 7), abs=0.6)
    assert library.airings_in(hear(speech).fingerprint) == [
        (7, pytest.approx(12, abs=0.6), pytest.approx(16, abs=0.6))
    ]
    assert library.airings_in(hear(media.audio("tuesday-evening")).fingerprint) == []
    assert new_repeats(second, [first], library) == []


def test_a_known_sound_that_is_missed_once_does_not_become_a_second_sound():
    draw = np.random.default_rng(0)
    peaks = np.rec.fromarrays([np.arange(120), draw.integers(8, 256, 120)], PEAK)
    # Two voices each leave another half of it.
    whole, one, other = (Fingerprint(own) for own in (peaks, peaks[::2], peaks[1::2]))
    library = Library([Repeat(1, one, whole.length)])

    assert library.airings_in(whole) and not library.airings_in(other)
    assert len(new_repeats(other, [whole], Library([]))) == 1
    assert new_repeats(other, [whole], library) == []


def test_a_repeat_is_found_hours_into_a_recording():
    draw = np.random.default_rng(0)
    frames = np.sort(draw.integers(0, 300_000, 30_000))
    sound = np.sort(draw.integers(0, 150, 150)), draw.integers(8, 256, 150)
    frames = np.concatenate([frames, *(sound[0] + at for at in (100_000, 200_000, 249_950))])
    bins = np.concatenate([draw.integers(8, 256, 30_000), *[sound[1]] * 3])
    whole = Fingerprint(np.sort(np.rec.fromarrays([frames, bins], PEAK), order="frame"))

    start, end = new_repeats(whole, [], Library([]))[0]

    airings = Library([Repeat(1, whole.between(start, end), end - start)]).airings_in(whole)
    assert [airing[1] for airing in airings] == pytest.approx([3200, 6400, 7998.4], abs=0.5)


@given(
    st.lists(st.sampled_from(["a", "b."]), min_size=1, max_size=30),
    st.sets(st.floats(-2, 20), min_size=1),
)
def test_each_word_has_one_speaker_and_turns_keep_their_order(texts, starts):
    words = [Word(text, n / 2, n / 2 + 0.4, 1) for n, text in enumerate(texts)]
    turns = [(start, start, n) for n, start in enumerate(sorted(starts), 1)]

    speakers = speakers_of(words, turns, get_language("en"))

    assert len(speakers) == len(words) and speakers == sorted(speakers)
