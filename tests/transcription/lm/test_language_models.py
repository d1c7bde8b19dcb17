import gzip
import json
import subprocess
import zipfile
from datetime import date
from hashlib import sha256
from math import exp

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from transcription.errors import TextError
from transcription.languages import get_language
from transcription.lm import articles
from transcription.lm.arpa import read_arpa
from transcription.lm.articles import Article, read_articles
from transcription.lm.builtin import builtin_model
from transcription.lm.capitals import Capitals
from transcription.lm.compounds import DASH, JOIN, SPACE, CompoundModel
from transcription.lm.corpus import Corpus
from transcription.lm.kneser_ney import estimate
from transcription.lm.mixture import expectation_maximisation
from transcription.lm.ngrams import BEGIN, END, FIRST_TOKEN
from transcription.lm.report import describe
from transcription.lm.training import model_from_file, word_model
from transcription.lm.vocabulary import oov_curve, rank_words, word_shares
from transcription.runtime.cache import cache_path

TEXT = "The ferry sails at dawn.\nCrews return to work.\n"
ARPA = """\\data\\
ngram 1=5
ngram 2=2

\\1-grams:
-99\t<s>\t-0.5
-1.0\t</s>
-0.5\tFerry\t-0.25
-0.7\tstrike
-2\t<unk>

\\2-grams:
-0.1\t<s> Ferry
-0.2\tFerry strike

\\end\\
"""


def corpus_of(*texts, language="en"):
    return Corpus.from_articles(map(Article, texts), get_language(language))


def words_in(path):
    corpus = Corpus.from_articles(read_articles(path), get_language("en"))
    return [corpus.forms[number] for number in corpus.stream]


@given(
    st.lists(st.lists(st.integers(0, 4), max_size=9), min_size=1, max_size=30), st.integers(1, 4)
)
def test_every_contexts_probabilities_add_up_to_one(sentences, order):
    stream = np.array([t for s in sentences for t in (BEGIN, *np.add(s, FIRST_TOKEN), END)], int)

    model = estimate(stream, FIRST_TOKEN + 5, order)

    for node in range(len(model) + 1):
        total = sum(exp(model.step(node, t)[0]) for t in range(FIRST_TOKEN + 5) if t != BEGIN)
        assert total == pytest.approx(1, abs=1e-4)


def test_probabilities_match_lmplz(program, tmp_path):
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("abcdefgh"), 5)) for _ in range(3000)]
    lines = [" ".join(words[n % 3000] for n in rng.zipf(1.3, 9)) for _ in range(3000)]
    (tmp_path / "a.txt").write_text("\n".join(lines[:2800]) + "\n")
    command = [program("lmplz"), "-o", "3", "-S", "50M", "--text", "a.txt", "--arpa", "a.arpa"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)

    theirs, ours = read_arpa(tmp_path / "a.arpa", "a"), word_model(corpus_of(*lines[:2800]))

    for line in map(str.split, lines[2800:]):
        context = tuple(line[:2])
        assert ours.score(line[2], context) == pytest.approx(
            theirs.score(line[2], context), abs=0.01
        )


def write_zip(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)


@pytest.mark.parametrize(
    "write",
    [
        lambda path: path.write_bytes(b"\xef\xbb\xbf" + TEXT.replace("\n", "\r\n\r\n").encode()),
        lambda path: path.write_text(TEXT.replace(" at ", "\nat ")),
        lambda path: path.write_bytes(gzip.compress(TEXT.encode())),
        lambda path: path.write_text("# exported\n" + json.dumps({"Text": TEXT}) + "\n\n"),
        lambda path: write_zip(path, {"../a.txt": TEXT, "__MACOSX/._a.txt": "\0", "empty/": ""}),
    ],
    ids=["Windows", "wrapped", "gzip", "JSON Lines", "zip"],
)
def test_text_reads_the_same_however_it_was_saved(tmp_path, write):
    write(tmp_path / "a")

    assert words_in(tmp_path / "a") == TEXT.split()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "holds no words"),
        (bytes(range(256)), "not text"),
        (gzip.compress(TEXT.encode(), mtime=0)[:-9], "cannot be read"),
        (b'{"text": "a"}\n{"text": ', "Line 2 of .* not a JSON object"),
        (b'{"title": "a"}', 'Line 1 of .* has no "text"'),
        (ARPA[:-7].encode(), "cut short"),
        (ARPA.replace("-0.7", "x").encode(), "Line 9 of .* not an ARPA 1-gram"),
    ],
)
def test_bad_text_is_refused_with_its_cause(tmp_path, english, content, cause):
    (tmp_path / "a").write_bytes(content)

    with pytest.raises(TextError, match=cause):
        model_from_file(tmp_path / "a", english)


@pytest.mark.parametrize(
    ("written", "day"),
    [("2024-03-01", date(2024, 3, 1)), ("21.3.2024", date(2024, 3, 21)), ("01/03/2024", None)],
)
def test_an_articles_date_is_read_unless_it_is_ambiguous(tmp_path, written, day):
    (tmp_path / "a").write_text(json.dumps({"text": TEXT, "date": written}))

    assert next(read_articles(tmp_path / "a")).day == day


def test_text_past_the_limit_is_refused_however_small_it_packs(tmp_path):
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"a" * 3 * 10**6))

    with pytest.raises(TextError, match="more than 2 MB"):
        list(articles.read_lines(tmp_path / "a.gz", most=2 * 10**6))


def test_an_arpa_file_scores_and_backs_off_as_written(tmp_path, english):
    (tmp_path / "a.arpa").write_text(ARPA)

    words = model_from_file(tmp_path / "a.arpa", english).words

    assert words.score("strike", ("<s>", "ferry")) == pytest.approx(-0.2 * np.log(10))
    assert words.score("ferry", ("ferry",)) == pytest.approx(-0.75 * np.log(10))
    assert words.score("dawn", ()) is None
    assert words.following(("ferry",)) == ["strike"]


def test_em_recovers_a_mixtures_weights():
    rows = np.array([[0.9, 0.1]] * 66 + [[0.1, 0.9]] * 34)

    assert expectation_maximisation(rows) == pytest.approx([0.7, 0.3], abs=0.01)


def test_the_vocabulary_favours_recent_text(english):
    dated = [Article("Pager pager.", date(2001, 1, 1)), Article("Phone.", date(2021, 1, 1))]

    ranked = rank_words([(word_shares(Corpus.from_articles(dated, english)), 1)])

    assert ranked == ["phone", "pager"]
    assert oov_curve(ranked, ["phone", "fax"])[-1] == (2, 0.5)


def test_a_report_names_the_new_words_and_the_weights(demo_articles, english):
    report = describe(demo_articles, builtin_model(english))

    assert "Tarrowick" in report["new_words"]
    assert "ferry" not in report["new_words"]
    assert report["share"] + report["generic_share"] == pytest.approx(1)
    assert report["oov"]["Both, weighted"][-1][1] < report["oov"]["This text"][-1][1]


@pytest.mark.parametrize(("code", "word"), [("en", "news"), ("es", "noticias"), ("ms", "berita")])
def test_a_built_in_model_knows_its_language(code, word):
    words = builtin_model(get_language(code)).words

    assert words.score(word, ()) > -12
    assert words.score("xqzzyv", ()) is None


def test_estonian_has_no_built_in_model():
    assert builtin_model(get_language("et")) is None


def test_capitals_follow_the_neighbouring_words():
    capitals = Capitals(corpus_of("In the US today. Stay with us now. Join us here. So long."))

    assert capitals.written("us", before="the") == "US"
    assert capitals.written("us", before="with") == "us"


def test_related_articles_are_found(demo_articles):
    (nearest, *_) = demo_articles.related.nearest(["puffins", "nesting", "cliffs", "the"])

    assert "Tarrowick" in demo_articles.corpus.select([nearest]).forms


def test_compounds_and_dashes_are_rejoined():
    listed = {"raud", "jaam", "raudjaam", "suur", "uus"}
    text = ["Suur raudjaam avati. Raud on uus. Jaam on Lõuna-Eestis."] * 5
    model = CompoundModel(corpus_of(*text, language="et"), listed.__contains__)

    assert model.separators("suur raud jaam on lõuna eestis".split()) == [
        SPACE, JOIN, SPACE, SPACE, DASH,
    ]  # fmt: skip


def test_spanish_text_keeps_the_marks_that_open_its_questions():
    corpus = corpus_of("Bien. ¿«Qué» pasó en Lima? ¡25 goles! Pero, ¿ Lima?", language="es")

    forms = [corpus.forms[number] for number in corpus.stream]

    assert " ".join(forms) == "Bien. ¿Qué pasó en Lima? ¡veinticinco goles! Pero, ¿Lima?"
    assert list(corpus.sentences()[1]).count(END) == 4
    assert Capitals(corpus).written("lima") == "Lima"


def test_a_spanish_model_that_was_cached_without_those_marks_is_trained_again(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("BNSITE_CACHE", str(tmp_path))
    (text := tmp_path / "a.txt").write_text("¿Qué pasó?", "utf-8")
    cache_path("text", sha256(text.read_bytes()).hexdigest(), "es").mkdir(parents=True)

    assert model_from_file(text, get_language("es")).corpus.forms == ["¿Qué", "pasó?"]
