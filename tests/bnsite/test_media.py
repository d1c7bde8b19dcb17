"""Broadcast media: the recogniser and the player must hear the same thing at the same time."""

import av
import numpy as np
import pytest

from bnsite.archive.media.encoding import read_pictures
from bnsite.archive.media.playback import make_playable_copy, prepare_playback
from bnsite.core.storage import Stored
from bnsite.ingest.recordings import ingest_recording
from bnsite.workflows.tracks import settle_track
from tests.support import media
from transcription.audio import RATE
from transcription.transcriber import chunks_of

SECONDS = 12


def speech():
    return media.audio("monday-morning")[: SECONDS * RATE]


def lag(samples, start=6):
    """How much later than in the script a second of the speech is found, and how well it fits."""
    part = speech()[start * RATE :][:RATE]
    fit = np.abs(np.fft.irfft(np.fft.rfft(samples, 2**20) * np.conj(np.fft.rfft(part, 2**20))))
    at = int(fit.argmax())
    assert abs(np.corrcoef(samples[at : at + RATE], part)[0, 1]) > 0.6
    return at / RATE - start


def tracks(path, codec, *sounds, pictures="mpeg2video"):
    with av.open(str(path), "w") as output:
        video = output.add_stream(pictures, 25, width=64, height=64)
        streams = [output.add_stream(codec, 48000, layout="mono") for _ in sounds]
        for second in range(SECONDS):
            for _ in range(25):
                output.mux(video.encode(av.VideoFrame(64, 64, "yuv420p")))
            for stream, sound in zip(streams, sounds, strict=True):
                frame = av.AudioFrame.from_ndarray(
                    sound[None, second * RATE :][:, :RATE], "flt", "mono"
                )
                frame.sample_rate = RATE
                output.mux(stream.encode(frame))
        for stream in (video, *streams):
            output.mux(stream.encode(None))
    return path


def with_gaps(path):
    """A transport stream that loses every tenth packet for its first five seconds, then a second."""
    whole = media.write(path.with_name("whole.ts"), speech(), "mp2", 48000)
    with av.open(str(whole)) as source, av.open(str(path), "w") as output:
        stream = output.add_stream_from_template(source.streams.audio[0])
        for n, packet in enumerate(source.demux()):
            if (packet.pts is not None and not 1 < n < 200) or n % 60 > 12:
                packet.stream = stream
                output.mux(packet)
    return path


def cut_short(path):
    content = path.read_bytes()
    path.write_bytes(content[: len(content) * 2 // 3 + 1])
    return path


def mixed(path, gains, layout, codec="pcm_s16le", rate=RATE):
    return media.write(path, np.outer(gains, speech()), codec, rate, layout)


CASES = {
    "MXF whose first tracks are silence and music": (
        lambda p: tracks(
            p / "a.mxf", "pcm_s24le", media.silence(SECONDS), media.music(SECONDS), speech()
        ),
        0,
    ),
    "MP4 with the speech second": (
        lambda p: tracks(p / "a.mp4", "aac", media.silence(SECONDS), speech(), pictures="libx264"),
        0,
    ),
    "5.1": (lambda p: mixed(p / "a.ac3", [0, 0, 1, 0, 0, 0], "5.1(side)", "ac3", 48000), 0),
    "8 kHz": (lambda p: media.write(p / "a.wav", speech(), "pcm_mulaw", 8000), 0),
    "a dead channel": (lambda p: mixed(p / "a.wav", [0, 1], "stereo"), 0),
    "opposite phase": (lambda p: mixed(p / "a.flac", [1, -1], "stereo", "flac"), 0),
    "sound after the pictures": (
        lambda p: media.write_film(p / "a.ts", speech(), ("mpeg2video", "mp2"), delay=3),
        3,
    ),
    "sound after the pictures, in MP4": (
        lambda p: media.write_film(p / "a.mp4", speech(), delay=3),
        3,
    ),
    "a transport stream with gaps": (lambda p: with_gaps(p / "a.ts"), 0),
    "a truncated MP3": (lambda p: cut_short(media.write(p / "a.mp3", speech(), "libmp3lame")), 0),
    "a truncated Matroska": (lambda p: cut_short(media.write(p / "a.mkv", speech(), "libopus")), 0),
}


@pytest.mark.parametrize("case", CASES)
def test_the_recogniser_and_the_player_hear_the_speech_at_its_time(collection, tmp_path, case):
    make, delay = CASES[case]
    path = make(tmp_path)
    recording, _ = ingest_recording(collection, path.name, path, {})

    settle_track(recording)
    if prepare_playback(recording):
        make_playable_copy(recording, lambda done: None)

    (chunk,) = chunks_of(path, 30)
    heard = np.zeros((chunk.timeline.frames[-1] + 1, 512), np.float32)
    heard[chunk.timeline.frames] = chunk.samples.reshape(-1, 512)
    assert lag(heard.ravel()) == pytest.approx(delay, abs=0.11)
    assert lag(media.samples_of(Stored(recording.played))) == pytest.approx(
        lag(heard.ravel()), abs=0.04
    )
    assert recording.media_type.startswith("video/") == any(
        word in case for word in ("pictures", "MXF", "MP4")
    )
    assert bool(recording.flaw) == ("truncated" in case)


def test_a_playable_copy_shows_each_picture_at_its_time(collection, tmp_path):
    path = media.write_film(tmp_path / "a.ts", speech(), ("mpeg2video", "mp2"), delay=3)
    recording, _ = ingest_recording(collection, path.name, path, {})

    make_playable_copy(recording, lambda done: None)

    assert media.second_shown(next(read_pictures(Stored(recording.played), 7.5))[1]) == 7
