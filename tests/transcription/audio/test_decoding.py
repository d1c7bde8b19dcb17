from fractions import Fraction

import av
import numpy as np
import pytest

from tests.support import media
from transcription.audio import RATE
from transcription.audio.containers import stated_duration
from transcription.audio.mixing import read_audio
from transcription.errors import InputError

TONE = 0.5 * np.sin(2 * np.pi * 440 * np.arange(3 * RATE) / RATE).astype(np.float32)


@pytest.mark.parametrize(
    ("name", "codec", "rate"),
    [
        ("a.wav", "pcm_s16le", 8000),
        ("a.flac", "flac", 44100),
        ("a.mp3", "libmp3lame", 44100),
        ("a.m4a", "aac", 48000),
        ("a.ts", "mp2", 48000),
        ("näme #1 'x': 名.ogg", "libopus", 48000),
    ],
)
def test_any_format_gives_the_same_sound(tmp_path, name, codec, rate):
    samples = media.samples_of(media.write(tmp_path / name, TONE, codec, rate))

    assert len(samples) / RATE == pytest.approx(3, abs=0.1)
    assert np.abs(np.fft.rfft(samples[: 2 * RATE])).argmax() / 2 == 440


@pytest.mark.parametrize(
    ("layout", "gains"),
    [("stereo", [1, -1]), ("stereo", [0, 1]), ("5.1", [0, 0, 1, 0, 0, 0])],
    ids=["opposite phase", "dead channel", "centre alone"],
)
def test_no_wiring_of_channels_loses_the_sound(tmp_path, layout, gains):
    path = media.write(tmp_path / "a.wav", np.outer(gains, TONE), layout=layout)

    assert np.abs(media.samples_of(path)).max() > 0.1


def test_a_gap_in_the_stream_becomes_silence_so_later_times_hold(tmp_path):
    with av.open(str(tmp_path / "a.mka"), "w", format="matroska") as output:
        stream = output.add_stream("pcm_s16le", RATE, layout="mono")
        for second in (0, 5):
            samples = (TONE[None, :RATE] * 2**15).astype(np.int16)
            frame = av.AudioFrame.from_ndarray(samples, format="s16", layout="mono")
            frame.sample_rate, frame.time_base, frame.pts = RATE, Fraction(1, RATE), second * RATE
            output.mux(stream.encode(frame))

    samples = media.samples_of(tmp_path / "a.mka")

    assert len(samples) == 6 * RATE
    assert not samples[RATE : 5 * RATE].any()


def test_audio_comes_in_blocks_of_bounded_size(tmp_path):
    blocks = list(read_audio(media.write(tmp_path / "a.wav", np.tile(TONE, 20))))

    assert sum(map(len, blocks)) == 60 * RATE
    assert max(map(len, blocks)) <= 10 * RATE


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "cannot be opened"),
        (lambda path: path.mkdir(), "cannot be opened"),
        (lambda path: path.touch(), "is empty"),
        (lambda path: path.write_text("minutes of the meeting\n" * 99), "not audio or video"),
        (media.write_silent_film, "no audio track"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, make, cause):
    make(tmp_path / "a.mp4")

    with pytest.raises(InputError, match=cause):
        stated_duration(tmp_path / "a.mp4")


@pytest.mark.parametrize(
    ("name", "playlist"),
    [
        ("list.ffconcat", "ffconcat version 1.0\nfile other.mp3\n"),
        ("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\nother.mp3\n#EXT-X-ENDLIST\n"),
    ],
)
def test_a_playlist_opens_no_other_file(tmp_path, monkeypatch, name, playlist):
    monkeypatch.chdir(tmp_path)
    media.write(tmp_path / "other.mp3", TONE, "libmp3lame")
    (tmp_path / name).write_text(playlist)

    with pytest.raises(InputError):
        media.samples_of(tmp_path / name)
