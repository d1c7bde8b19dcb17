"""Bytes to text, as Windows, Excel and everything else write them."""

import gzip
import tracemalloc

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from transcription.errors import InputError, TextError
from transcription.formats.files import read_scripts
from transcription.formats.text import BLOCK, text_lines
from transcription.lm.articles import read_articles, read_lines

SHORT = [
    "José Muñoz",
    "Café",
    "¿Qué pasó en Cádiz?",
    "Jüri Õunapuu",
    "ÖÖTÖÖ JÄÄÄÄREL, ŠVEITSI ŽÜRII",
    "“Harga naik” – kata Dato’ Seri",
    "It’s £5, or €6…",
]
ASCII = b"The ferry strike is over.\n" * (3 * BLOCK // 26)


@pytest.fixture
def saved(tmp_path):
    def save(content, name="a.txt"):
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    return save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_short_text_reads_the_same_in_each_encoding(saved, encoding):
    assert [text_lines(saved(text.encode(encoding)))[0] for text in SHORT] == SHORT


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_needs_no_byte_order_mark(saved, encoding):
    text = "La huelga terminó en Cádiz.\n"

    assert text_lines(saved(text.encode(encoding))) == [text]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from(["", '<meta charset="windows-1252">', "# coding: cp1252 "]),
    st.text(st.characters(categories=["L", "M", "N", "P", "S", "Zs"]), min_size=1),
)
def test_valid_utf8_is_never_misread(saved, opening, text):
    assert text_lines(saved((opening + text).encode())) == [opening + text]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_the_first_accent_may_come_late(saved, encoding, pack):
    lines = text_lines(saved(pack(ASCII + "Cádiz\n".encode(encoding))))

    assert lines[-1] == "Cádiz\n"


@pytest.mark.parametrize("cut", ["é", "\r\n"])
def test_a_character_or_a_line_ending_may_span_two_blocks(saved, cut):
    text = "a" * (BLOCK - 1) + cut + "b\r"

    assert "".join(text_lines(saved(text.encode()))) == text.replace("\r\n", "\n")[:-1] + "\n"


@pytest.mark.parametrize("encodings", [("utf-8", "cp1252"), ("cp1252", "utf-8")])
def test_a_file_that_changes_its_encoding_is_refused_at_that_line(saved, encodings):
    first, second = ("La huelga terminó mañana.\n".encode(own) for own in encodings)
    line = ASCII.count(b"\n") + 2

    with pytest.raises(InputError, match=f"at line {line}, or mixes them"):
        text_lines(saved(first + ASCII + second))


@pytest.mark.parametrize(
    "content",
    [
        bytes(range(256)) * 4,
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        "terminó mañana\n".encode() + "Cádiz\n".encode("cp1252"),
        "Забастовка паромщиков закончилась, сообщил мэр города.".encode("cp1251"),
        "Cádiz".encode("utf-16")[:-1],
    ],
    ids=["binary", "picture", "mixed", "Cyrillic", "cut short"],
)
def test_what_is_not_text_in_a_known_encoding_is_refused(saved, content):
    with pytest.raises(InputError, match="not text in UTF-8, UTF-16 or Windows-1252"):
        text_lines(saved(content))


def test_a_large_file_is_streamed(saved):
    path = saved("Cádiz ".encode("cp1252") + (b"word " * 400 + b"\n") * 8000)
    text_lines(saved("Cádiz".encode("cp1252"), "loads-the-libraries"))

    tracemalloc.start()
    count = sum(1 for _ in read_lines(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert count == 8000
    assert peak < path.stat().st_size / 3


def test_one_endless_line_is_refused_at_the_limit(saved):
    with pytest.raises(TextError, match="more than 1 MB"):
        next(read_lines(saved(gzip.compress(b"a" * 5 * 10**6)), most=10**6))


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_articles_are_decoded(saved, encoding):
    (article,) = read_articles(saved('{"text": "Cádiz mañana"}\r\n'.encode(encoding)))

    assert article.text == "Cádiz mañana"


@pytest.mark.parametrize(
    ("stated", "encoding"),
    [("UTF-16", "utf-16"), ("UTF-8", "utf-16"), ("UTF-8", "cp1252"), ("ISO-8859-15",) * 2],
)
def test_xml_is_decoded_even_if_it_was_saved_again_in_another_encoding(saved, stated, encoding):
    text = f'<?xml version="1.0" encoding="{stated}"?><tt><body><p begin="1s">Žürii</p></body></tt>'

    assert read_scripts(saved(text.encode(encoding), "a.ref"))[0].text == "Žürii"
