import json
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bnsite.core.formats import FORMATS, Result
from segmentation.boundary_files import read_boundaries
from transcription.errors import InputError
from transcription.formats.files import read_scripts
from transcription.formats.scripts import Script
from transcription.words import Word

TRS = """<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE Trans SYSTEM "trans-14.dtd">
<Trans audio_filename="news"><Episode><Section type="report" startTime="0" endTime="3">
<Turn startTime="1" endTime="3" channel="telephone"><Sync time="1"/>Café <Event desc="i"/> strike</Turn></Section>
<Section type="report" startTime="3" endTime="4"><Turn startTime="3" endTime="4">
<Background time="3" type="music" level="high"/>ends</Turn></Section></Episode></Trans>"""
FILES = {
    "a.txt": "Café strike\n\nends\n",
    "a.trn": ";; a note\nCafé { strike / strikes } (ends) (news_1)\n",
    "a.stm": "news 1 anna 3.0 4.0 <o,f3,male> ends\nnews 1 anna 1.0 3.0 <o,f2,male> Café;tag strike\n",
    "a.ctm": "news 1 1.0 1.0 Café 0.9\nnews 1 2.0 1.0 strike\nnews 1 3.0 1.0 ends\n",
    "a.jsonl": '{"audio_filepath": "x/news.wav", "offset": 3, "text": "ends"}\n{"audio_filepath": "x/news.wav", "offset": 1, "text": "Café strike"}',
    "a.srt": "1\n0:00:01 --> 00:00:03,0 X1:4\n<i>Café</i>\n{\\an8}strike\n2\n00:00:03.000 --> 00:00:04,000\nends",
    "a.vtt": "WEBVTT\n\n00:01.000 --> 00:02.000\n \nCafé\n\n00:02.000 --> 00:03.000\nCafé\n<v Anna>strike\n\n00:03.000 --> 00:04.000\nstrike\nends\n",
    "a.ttml": '<tt xmlns:p="p" p:frameRate="25"><body><div begin="1s"><p xml:id="1"><span begin="0s" end="25f">Café</span>'
    '<span begin="00:00:01:00" dur="1000ms">strike</span></p><p begin="2s" end="3s">ends</p></div></body></tt>',
    "a.trs": TRS,
    "a.smi": "<SAMI><BODY>\n<SYNC Start=1000><P Class=ENCC>Caf&eacute;<br>strike\n<SYNC Start=3000><P Class=ENCC>ends</BODY></SAMI>",
    "a.sub": "{25}{75}Café|strike\n{75}{100}ends\n",
}


@pytest.fixture
def saved(tmp_path):
    def save(name, text):
        (tmp_path / name).write_text(text, "latin-1" if "8859" in text else "utf-8", "replace")
        return tmp_path / name

    return save


@pytest.mark.parametrize("name", FILES)
def test_every_format_is_read_by_its_suffix_or_its_content(saved, name):
    (script,) = read_scripts(saved(name, FILES[name]))

    assert script.text == "Café strike ends"
    assert script.words()[-1].start == (0 if name in ("a.txt", "a.trn") else 3)
    assert read_scripts(saved("a.ref", FILES[name].replace("\n", "\r\n"))) == [script]
    assert Script.from_json(json.loads(json.dumps(script.to_json()))) == script


@pytest.mark.parametrize("name", ["a.stm", "a.trs"])
def test_conditions_are_read(saved, name):
    assert [u.condition for u in read_scripts(saved(name, FILES[name]))[0].utterances] == [
        "F2",
        "F3",
    ]


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("a.trn", "a (x_1)\nb\n", 2),
        ("a.trn", "a (x_1)\n\nb (X_1)\n", 3),
        ("a.trn", "{ a / b (x_1)\n", 1),
        ("a.trn", "{" * 5000 + " (x_1)", 1),
        ("a.stm", "f 1 s 0 1 a\nf 1 s 5 4 b\n", 2),
        ("a.ctm", "f 1 0 1 a\nf 1 nan 1 b\n", 2),
        ("a.ctm", "f 1 0 1 New York\n", 1),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\na\n\n2\nb\n", 6),
        ("a.vtt", "WEBVTT\n\nlost words\n\n00:01.000 --> 00:02.000\na\n", 3),
        ("a.vtt", "WEBVTT\n\n00:01.000 --> 00:0x.000\na\n", 3),
        ("a.ttml", '<tt><body>\n<p begin="soon">a</p></body></tt>', 2),
        (
            "a.ttml",
            '<!DOCTYPE tt [<!ENTITY e SYSTEM "a.ttml">]><tt><body>\n<p begin="1s">&e;</p></body></tt>',
            2,
        ),
        ("a.jsonl", '{"audio_filepath": "a", "text": "a"}\n{"audio_filepath": "b"}', 2),
        ("a.txt", "The first line is fine, and it is long enough to be text.\nnull\0\n", 2),
    ],
)
def test_what_cannot_be_read_whole_is_refused_by_its_line(saved, name, text, line):
    with pytest.raises(InputError, match=f"line {line}\\b"):
        read_scripts(saved(name, text))


@settings(max_examples=400, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from(sorted(FILES)),
    st.integers(0, 300),
    st.integers(0, 9),
    st.text('\n {}()/<>:-"[0.,a', max_size=3),
)
def test_a_damaged_file_is_read_or_refused_but_crashes_nothing(saved, name, at, cut, put):
    path = saved(name, FILES[name][:at] + put + FILES[name][at + cut :])

    with suppress(InputError):
        assert all(
            word.start <= word.end for script in read_scripts(path) for word in script.words()
        )
    with suppress(InputError):
        assert read_boundaries(path)


@pytest.mark.parametrize("name", ["srt", "vtt", "ctm", "json"])
def test_what_bnsite_writes_it_reads_back(saved, name):
    words = [Word(text, n, n + 0.5, 1) for n, text in enumerate("AT&T rose 5 < 6 points".split())]

    text = FORMATS[name].write(Result("a.mp3", "en", "", "", words, []))

    assert read_scripts(saved(f"a.{name}", text))[0].text == "AT&T rose 5 < 6 points"


@pytest.mark.parametrize(
    ("text", "unit", "length"),
    [
        ("[0, 45, 88.5]", "s", None),
        ('{"boundaries": [45, 88.5], "duration": 300}', "s", 300),
        (
            '{"stories": [{"start": 4, "end": 44, "first_word": 0}, {"start": 45, "end": 88, "first_word": 9}, {"start": 88.5, "end": 300, "first_word": 20}]}',
            "s",
            300,
        ),
        ("45\n\n88.5\n", "s", None),
        ("45, 88.5", "s", None),
        ("0:45\n1:28,5\n", "s", None),
        (
            "Stories of 3 May\n\nTitle;Start (s);END\nFerry;4;44\n;;\nBirds;45;88\nCup;88,5;300\n",
            "s",
            300,
        ),
        ("recording,Time\nnews,45\nnews,00:01:28.5\n", "s", None),
    ],
)
def test_boundaries_are_read_as_people_write_them(saved, text, unit, length):
    (found,) = read_boundaries(saved("b", text))

    assert found.in_unit(unit) == ([45, 88.5], length)


def test_boundaries_know_their_unit_if_the_file_says(saved):
    assert read_boundaries(saved("b.csv", "first_word\n12\n"))[0].in_unit("s") is None
    assert read_boundaries(saved("b.json", '{"segments": ["a b", "c"]}'))[0].in_unit("w") == (
        [2],
        3,
    )
    assert read_boundaries(saved("b.trs", TRS))[0].in_unit("s") == ([3], 4)
