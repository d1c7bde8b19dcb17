import html
import json
import re

import av
import numpy as np
import pysubs2
import pytest
import webvtt
from django.core.files import File
from hypothesis import given
from hypothesis import strategies as st

from bnsite.archive.models import Recording
from bnsite.core.formats import FORMATS, Result
from tests.support import media
from tests.support.responses import body
from transcription.audio import RATE
from transcription.transcripts.subtitles import subtitles
from transcription.words import Word

TEXT = "Talks with Dr. Helena Brask ended late last night, and the crews of the ferries have voted to go back to work."


def timed(texts, pace=0.3):
    return [Word(text, n * pace, (n + 0.9) * pace, 1) for n, text in enumerate(texts)]


def test_subtitles_break_at_sense(english):
    lines = [subtitle.lines for subtitle in subtitles(timed(TEXT.split()), english)]

    assert lines == [
        ["Talks with Dr. Helena Brask", "ended late last night,"],
        ["and the crews of the ferries", "have voted to go back to work."],
    ]


@given(
    st.lists(st.text("abT.,", min_size=1, max_size=50), max_size=60),
    st.sampled_from([0.05, 0.4, 3]),
)
def test_subtitles_hold_every_word_in_two_short_lines_and_never_overlap(english, texts, pace):
    found = subtitles(timed(texts, pace), english)

    assert "".join("".join(s.lines) for s in found).replace(" ", "") == "".join(texts)
    assert all(len(s.lines) <= 2 and max(map(len, s.lines)) <= 42 for s in found)
    times = [time for s in found for time in (s.start, s.end)]
    assert times == sorted(times)


@pytest.fixture
def export(journalist, transcribed):
    recording = transcribed("Puffins nest.", "AT&T said <b> is 3.5%.", title='News "4/3"')

    def get(name, **story):
        return journalist.get(f"/recordings/{recording.pk}/export/", {"format": name, **story})

    return get


def test_a_recording_exports_as_srt_and_ctm(export):
    assert pysubs2.SSAFile.from_string(export("srt").text)[0].plaintext == "Puffins nest."
    assert export("ctm").text.splitlines()[1] == 'News_"4-3" 1 1.000 0.900 nest 0.900'


def test_a_time_exports_just_its_story(export):
    assert [c.text for c in webvtt.from_string(export("vtt", t=3).text)] == [
        "AT&T said <b> is 3.5%."
    ]
    assert json.loads(export("json", t=3).text)["stories"][0]["first_word"] == 0
    assert export("txt", t=0).text == "[0:00] Puffins nest\nPuffins nest.\n"


def test_an_export_gets_a_safe_file_name(export):
    assert export("txt")["Content-Disposition"] == 'attachment; filename="News  4 3.txt"'


def test_an_unknown_format_is_refused(export):
    assert export("docx").status_code == 400


@pytest.fixture
def clip(journalist, transcribed, tmp_path):
    def cut(path, start, end, name):
        recording = transcribed("Words.")
        with path.open("rb") as file:
            recording.original.save(path.name, File(file), save=False)
        Recording.objects.update(original=recording.original.name, duration=60)
        asked = {"start": start, "end": end, "format": name}
        response = journalist.get(f"/recordings/{recording.pk}/clip/", asked)
        (tmp_path / f"clip.{name}").write_bytes(body(response))
        return tmp_path / f"clip.{name}"

    return cut


@pytest.mark.parametrize(
    ("name", "codec"),
    [("a.mp3", "libmp3lame"), ("a.m4a", "aac"), ("a.ts", "mp2"), ("a.opus", "libopus")],
)
def test_a_clip_without_words_is_the_stretch_asked_for(clip, tmp_path, name, codec):
    source = media.write(tmp_path / name, media.audio("monday-morning")[: 30 * RATE], codec)

    samples = media.samples_of(clip(source, 20, 23, "wav"))

    expected = media.samples_of(source)[20 * RATE : 23 * RATE]
    assert len(samples) == len(expected)
    assert np.corrcoef(samples, expected)[0, 1] > 0.95


def test_a_video_clip_starts_on_the_right_picture(clip, tmp_path):
    film = media.write_film(tmp_path / "a.mp4", media.audio("monday-morning")[: 20 * RATE])

    with av.open(str(clip(film, 12, 14, "mp4"))) as cut:
        assert cut.duration / av.time_base == pytest.approx(2, abs=0.15)
        assert media.second_shown(next(cut.decode(video=0))) == 12


def test_a_clip_that_is_too_long_or_past_the_end_is_refused(journalist, transcribed):
    address = f"/recordings/{transcribed('Words.').pk}/clip/?format=mp3"

    assert "at most 10 minutes" in journalist.get(f"{address}&start=0&end=601").text
    assert "no sound at that time" in journalist.get(f"{address}&start=50&end=60").text


@pytest.mark.parametrize("name", ["srt", "vtt"])
@pytest.mark.parametrize("typed", ["<b>Ann", "</font>", "R&amp;B", "AT&T", "3<4"])
def test_a_speakers_name_stays_text_in_subtitles(name, typed):
    result = Result("a.mp3", "en", "", "", timed(["Good", "evening."]), [], [typed, typed])

    written = FORMATS[name].write(result)

    assert not re.search("<[a-z/]", written)
    assert html.unescape(written).endswith(f"[{typed}] Good evening.\n")


def test_srt_escapes_style_codes_but_no_plain_sign():
    result = Result("a.mp3", "en", "", "", timed(["{\\an8}AT&T", "<", "3"]), [])

    assert FORMATS["srt"].write(result).endswith("&#123;\\an8}AT&T < 3\n")
