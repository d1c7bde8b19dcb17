import av
import pytest

from tests.support import media
from transcription.audio import RATE
from transcription.audio.extent import extent_of

SIZE = 8 * RATE


def woman(part=0):
    return media.audio(media.TWO_VOICES[0])[part * SIZE :][:SIZE]


@pytest.mark.parametrize("stated", [0, 2 * RATE, 2 * RATE + 1])
def test_a_wav_whose_header_understates_its_length_is_read_whole(tmp_path, stated):
    content = bytearray(media.write(tmp_path / "a.wav", woman()).read_bytes())
    at = content.index(b"data") + 4
    content[at : at + 4] = stated.to_bytes(4, "little")
    (tmp_path / "a.wav").write_bytes(content)

    assert len(media.samples_of(tmp_path / "a.wav")) == SIZE


@pytest.mark.parametrize("stated", [0, 2 * RATE])
def test_an_rf64_whose_header_understates_its_length_is_read_whole(tmp_path, stated):
    with av.open(str(tmp_path / "a.wav"), "w", options={"rf64": "always"}) as output:
        stream = output.add_stream("pcm_s16le", RATE, layout="mono")
        frame = av.AudioFrame.from_ndarray(woman()[None], "flt", "mono")
        frame.sample_rate = RATE
        output.mux([*stream.encode(frame), *stream.encode(None)])
    content = bytearray((tmp_path / "a.wav").read_bytes())
    at = content.index(b"ds64") + 16
    content[at : at + 8] = stated.to_bytes(8, "little")
    (tmp_path / "a.wav").write_bytes(content)

    assert len(media.samples_of(tmp_path / "a.wav")) == SIZE


def test_a_wav_that_is_cut_short_is_known_to_be(tmp_path):
    path = media.write(tmp_path / "a.wav", woman())
    assert not extent_of(path).is_cut_short

    path.write_bytes(path.read_bytes()[:SIZE])

    assert extent_of(path).is_cut_short
    assert extent_of(path).stated == pytest.approx(8, abs=0.01)


def test_notes_after_the_sound_of_a_wav_are_not_played(tmp_path):
    path = media.write(tmp_path / "a.wav", woman())
    path.write_bytes(path.read_bytes() + b"iXML" + (9000).to_bytes(4, "little") + b"<a/>" * 2250)

    assert len(media.samples_of(path)) == SIZE


@pytest.mark.parametrize("has_header", [True, False])
@pytest.mark.parametrize("tag", [b"", b"TAG" + bytes(125)])
def test_an_mp3_that_is_cut_short_is_known_to_be(tmp_path, has_header, tag):
    path = media.write(tmp_path / "a.mp3", woman(), "libmp3lame", tags={"title": "News " * 900})
    content = path.read_bytes() if has_header else path.read_bytes().replace(b"Info", bytes(4), 1)

    path.write_bytes(content + tag)
    assert not extent_of(path).is_cut_short
    path.write_bytes(content[:-10_000])
    assert extent_of(path).is_cut_short
