"""Every track and channel that holds the programme's speech is heard, and no other."""

from fractions import Fraction

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import media
from transcription.audio import RATE
from transcription.audio.channels import Channel, parse_channels, spell_channels
from transcription.audio.mixing import Mix, read_audio
from transcription.audio.tracks import chosen_service, find_services, programme_sound
from transcription.errors import InputError

SIZE = 8 * RATE
QUIET = media.silence(8)
Disposition = av.stream.Disposition


def woman(part=0):
    return media.audio(media.TWO_VOICES[0])[part * SIZE :][:SIZE]


def man(part=0):
    return media.audio(media.TWO_VOICES[1])[part * SIZE :][:SIZE]


def hiss():
    return 0.003 * np.random.default_rng(0).standard_normal(SIZE).astype(np.float32)


def keys(path):
    return [service.key for service in find_services(path)]


def likeness(samples, part, at):
    """How well `part` fits, at its best within a tenth of a second of a time."""
    near = samples[max(at * RATE - 1600, 0) :][: len(part) + 3200]
    fit = np.fft.irfft(np.fft.rfft(near, 2**18) * np.conj(np.fft.rfft(part, 2**18)))
    return np.abs(fit).max() / np.linalg.norm(near) / np.linalg.norm(part)


@pytest.mark.parametrize("leakage", [0, 0.1], ids=["apart", "in one room"])
def test_microphones_that_speak_in_turn_are_mixed(tmp_path, leakage):
    first, second = np.r_[woman(), leakage * man()], np.r_[leakage * woman(), man()]
    path = media.write_tracks(tmp_path / "a.mka", first, second)

    heard = media.samples_of(programme_sound(path))

    assert keys(path) == ["1+2"]
    assert likeness(heard, woman(), 0) > 0.9
    assert likeness(heard, man(), 8) > 0.9


@pytest.mark.parametrize("idle", [hiss, lambda: media.music(8)], ids=["hiss", "music"])
def test_a_quiet_guest_is_not_buried_under_an_idle_track(tmp_path, idle):
    path = media.write_tracks(tmp_path / "a.mka", np.r_[woman(), idle()], np.r_[QUIET, man() / 100])

    assert likeness(media.samples_of(programme_sound(path)), man(), 8) > 0.8


def test_one_short_answer_on_its_own_microphone_is_heard(tmp_path):
    answer = np.r_[QUIET, media.silence(0.5), man()[2 * RATE :][: RATE * 9 // 10]]

    assert keys(media.write_tracks(tmp_path / "a.mka", woman(), answer)) == ["1+2"]


@pytest.mark.parametrize(("layout", "count"), [("5.1", 6), ("7.1", 8), ("hexadecagonal", 16)])
def test_speech_on_the_bass_channel_or_the_last_is_heard(tmp_path, layout, count):
    channels = np.zeros((count, 2 * SIZE), np.float32)
    channels[3, :SIZE], channels[-1, SIZE:] = woman(), man()

    heard = media.samples_of(
        programme_sound(media.write(tmp_path / "a.wav", channels, layout=layout))
    )

    assert likeness(heard, woman(), 0) > 0.9
    assert likeness(heard, man(), 8) > 0.9


@pytest.mark.parametrize(
    ("sides", "expected"),
    [
        (lambda: [woman(), man()], ["1.1", "1.2"]),
        (lambda: [woman(), man() + woman() / 8], ["1.1", "1.2"]),
        (lambda: [np.r_[media.music(20), woman(), woman(1)], np.r_[media.music(20), man(), man(1)]], ["1.1", "1.2"]),
        (lambda: [np.r_[woman(), QUIET], np.r_[QUIET, man()]], ["1"]),
        (lambda: [np.r_[woman(), hiss()], np.r_[hiss(), man()]], ["1.1+1.2"]),
        (lambda: [np.r_[(same := media.audio("tuesday-morning")), woman(), same], np.r_[same, man(), same]], ["1.1", "1.2"]),
        (lambda: [woman() + media.music(8) / 3, woman() - media.music(8) / 3], ["1"]),
        (lambda: [woman(), np.roll(woman(), 300)], ["1"]),
        (lambda: [0.3 * np.sign(np.sin(np.arange(SIZE) * 0.7)), woman()], ["1.2"]),
    ],
    ids=["two talks", "a voice-over", "two talks after music", "turns", "turns in hiss", "one item in two talks", "wide music", "spaced microphones", "timecode"],
)  # fmt: skip
def test_the_sides_of_stereo_are_parted_only_if_they_clash(tmp_path, sides, expected):
    assert keys(media.write(tmp_path / "a.wav", np.array(sides()), layout="stereo")) == expected


@pytest.mark.parametrize(
    ("second", "dispositions", "expected"),
    [
        (lambda: man(), [], ["1", "2"]),
        (lambda: man(), [0, Disposition.default], ["2", "1"]),
        (lambda: np.r_[QUIET, man()], [0, Disposition.visual_impaired], ["1", "2"]),
        (lambda: np.r_[woman(), man()], [], ["1", "2"]),
        (lambda: np.roll(woman(), 2000), [], ["1"]),
        (lambda: woman() * 5, [], ["1+2"]),
        (lambda: media.music(8), [0, Disposition.default], ["1"]),
    ],
    ids=[
        "a dub",
        "a default",
        "description",
        "a mix with description",
        "a late copy",
        "a far louder copy",
        "music",
    ],
)
def test_of_tracks_that_speak_at_once_the_default_is_taken(
    tmp_path, second, dispositions, expected
):
    path = media.write_tracks(tmp_path / "a.mka", woman(), second(), dispositions=dispositions)

    assert keys(path) == expected


def transport_stream(path, samples, pid, start, codec="mp2"):
    options = {"mpegts_start_pid": str(pid)}
    with av.open(str(path), "w", "mpegts", options=options) as output:
        stream = output.add_stream(codec, 48000, layout="mono")
        frame = av.AudioFrame.from_ndarray(samples[None], "flt", "mono")
        frame.sample_rate, frame.pts, frame.time_base = RATE, start * RATE, Fraction(1, RATE)
        output.mux([*stream.encode(frame), *stream.encode(None)])
    return path.read_bytes()


@pytest.mark.parametrize("starts", [(1, 9, 17), (500, 1, 9000)], ids=["one clock", "three clocks"])
@pytest.mark.parametrize(("pid", "codec"), [(300, "mp2"), (300, "ac3"), (256, "ac3"), (256, "aac")])
def test_a_stream_is_followed_when_its_id_or_codec_changes(tmp_path, starts, pid, codec):
    parts = [(woman(), 256, "mp2"), (man(), pid, codec), (woman(1), 256, "mp2")]
    path = tmp_path / "a.ts"
    path.write_bytes(
        b"".join(
            transport_stream(path, samples, pid, start, codec)
            for (samples, pid, codec), start in zip(parts, starts, strict=True)
        )
    )

    heard = media.samples_of(programme_sound(path))

    for n, (samples, _, _) in enumerate(parts):
        assert likeness(heard, samples, 8 * n) > 0.9


def test_a_short_ident_with_an_id_of_its_own_does_not_overlap_what_follows(tmp_path):
    path, parts = tmp_path / "a.ts", [woman(), man()[: 5 * RATE // 2], woman(1)]
    path.write_bytes(b"".join(transport_stream(path, s, 256 + n, 1) for n, s in enumerate(parts)))

    assert len(media.samples_of(programme_sound(path))) / RATE == pytest.approx(18.5, abs=0.2)


@pytest.mark.parametrize(("name", "codec"), [("a.mka", "libopus"), ("a.wav", "pcm_s16le")])
def test_a_stretch_is_read_from_the_second_of_two_joined_files(tmp_path, name, codec):
    path = tmp_path / name
    path.write_bytes(b"".join(media.write(path, s, codec).read_bytes() for s in (woman(), man())))

    stretch = np.concatenate(list(read_audio(path, start=11, end=15)))

    assert likeness(man(), stretch, 3) > 0.8


def test_a_stretch_of_a_mix_is_the_same_as_in_the_whole(tmp_path):
    path = media.write_tracks(
        tmp_path / "a.mka", np.r_[woman(), woman(1)], np.r_[QUIET, QUIET, man()]
    )
    sound = Mix(path, (Channel(0), Channel(1)))

    stretch = np.concatenate(list(read_audio(sound, start=13, end=19)))

    assert len(stretch) == 6 * RATE
    assert likeness(media.samples_of(sound), stretch, 13) > 0.95


@pytest.fixture
def stereo(tmp_path):
    return media.write(tmp_path / "a.wav", np.array([woman(), man()]), layout="stereo")


@pytest.fixture
def two_tracks(tmp_path):
    return media.write_tracks(tmp_path / "a.mka", woman(), man())


def test_in_a_file_of_one_track_a_plain_number_names_a_channel(stereo):
    assert chosen_service(stereo, "2") == chosen_service(stereo, "1.2")
    assert chosen_service(stereo, "2").label == "the right channel"


def test_in_a_file_of_one_track_1_is_the_default_sound(stereo):
    assert chosen_service(stereo, "1") == find_services(stereo)[0]


def test_tracks_are_named_from_one(two_tracks):
    sound = Mix(two_tracks, chosen_service(two_tracks, "2").channels)

    assert likeness(media.samples_of(sound), man(), 0) > 0.99


@pytest.mark.parametrize(
    ("typed", "cause"), [("3", "no track 3"), ("1.2", "no such channel"), ("0", "such as 2")]
)
def test_a_track_that_is_not_there_is_refused(two_tracks, typed, cause):
    with pytest.raises(InputError, match=cause):
        chosen_service(two_tracks, typed)


@given(st.lists(st.builds(Channel, st.integers(0, 98), st.none() | st.integers(0, 98)), min_size=1, unique=True))  # fmt: skip
def test_channels_are_read_as_they_are_spelt(channels):
    assert parse_channels(spell_channels(channels)) == tuple(channels)
