import numpy as np
import pytest

from tests.support import media
from tests.support.analysis import analyse, cut
from transcription.audio import RATE
from transcription.sounds.fingerprints import PEAK, Fingerprint
from transcription.sounds.repeats import Library, Repeat, new_repeats


@pytest.fixture(scope="module")
def twice():
    """The fingerprints of two recordings with one sting, which runs from 3 to 7 s in the second."""
    sting = media.music(4)
    first = analyse(cut("monday-morning", 0, 7), sting, cut("monday-morning", 7, 12))
    second = analyse(cut("monday-evening", 5, 8), sting, codec="libmp3lame", name="a.mp3")
    return first.fingerprint, second.fingerprint


@pytest.fixture(scope="module")
def library(twice):
    first, second = twice
    (span,) = new_repeats(second, [first], Library([]))
    return Library([Repeat(7, second.between(*span), span.length)])


def test_a_sting_is_found_by_repeating(twice):
    first, second = twice

    assert new_repeats(second, [first], Library([])) == [pytest.approx((3, 7), abs=0.6)]


def test_a_known_sting_is_not_new_again(twice, library):
    first, second = twice

    assert new_repeats(second, [first], library) == []


def test_a_known_sting_is_found_under_a_voice(library):
    speech, sting = cut("tuesday-morning", 5, 25), media.music(4)
    speech[12 * RATE :][: len(sting)] += sting

    (airing,) = library.airings_in(analyse(speech).fingerprint)

    assert airing.repeat_id == 7
    assert airing.span == pytest.approx((12, 16), abs=0.6)


def test_a_known_sting_is_not_found_where_it_does_not_air(library):
    assert library.airings_in(analyse(media.audio("tuesday-evening")).fingerprint) == []


def test_a_known_sound_that_is_missed_once_does_not_become_a_second_sound():
    draw = np.random.default_rng(0)
    peaks = np.rec.fromarrays([np.arange(120), draw.integers(8, 256, 120)], PEAK)
    # Two voices each leave another half of it.
    whole, one, other = (Fingerprint(own) for own in (peaks, peaks[::2], peaks[1::2]))
    library = Library([Repeat(1, one, whole.length)])

    assert library.airings_in(whole)
    assert not library.airings_in(other)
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
    assert [airing.start for airing in airings] == pytest.approx([3200, 6400, 7998.4], abs=0.5)
