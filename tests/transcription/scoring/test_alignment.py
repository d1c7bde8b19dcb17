import random
import re
import subprocess
from collections import Counter
from dataclasses import astuple

import jiwer
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from transcription.formats.nist import read_ctm, read_stm, read_trn
from transcription.formats.scripts import Script, Utterance
from transcription.scoring import band, measures, paths
from transcription.scoring.network import NetworkBuilder
from transcription.scoring.pairing import aligned, count_errors
from transcription.scoring.word_weights import Case, fit_weights

LITERAL = NetworkBuilder("none", "")
words = st.lists(st.sampled_from("abcd"), max_size=12).map(" ".join)


def pairs(ref, hyp, build=LITERAL):
    return aligned(*(Script("", "txt", [Utterance([text])]) for text in (ref, hyp)), build)


def errors(ref, hyp, build=LITERAL):
    return count_errors(pairs(ref, hyp, build))


def marked_up(draw, most):
    def token():
        if (chance := draw.random()) < 0.12:
            options = (" ".join(draw.choices("abcd", k=draw.randrange(3))) or "@" for _ in range(2))
            return f"{{ {' / '.join(options)} }}"
        return f"({draw.choice('abcd')})" if chance < 0.22 else draw.choice("abcd")

    return " ".join(token() for _ in range(draw.randrange(most)))


def sclite(program, *files):
    command = [program("sctk"), "sclite", *files, "-D", "-o", "pralign", "stdout"]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    scores = re.findall(r"Scores: \(#C #S #D #I\) (\d+) (\d+) (\d+) (\d+)", output)
    return [(int(s), int(d), int(i), int(c) + int(s) + int(d)) for c, s, d, i in scores]


@pytest.mark.parametrize("compiled_after", [0, 10**12])
def test_counts_agree_with_sclite_on_alternatives_and_optional_words(
    program, tmp_path, monkeypatch, compiled_after
):
    monkeypatch.setattr(paths, "WORTH_COMPILING", compiled_after)
    draw, texts = random.Random(0), {}
    for side in ("ref", "hyp"):
        texts[side] = [f"{marked_up(draw, 12)} (s_{n:04})\n" for n in range(1500)]
        (tmp_path / side).write_text("".join(texts[side]))

    ours = [
        astuple(count_errors(aligned(*pair, LITERAL)))
        for pair in zip(*map(read_trn, texts.values()), strict=True)
    ]

    assert ours == sclite(
        program, "-r", tmp_path / "ref", "trn", "-h", tmp_path / "hyp", "trn", "-i", "spu_id"
    )


def test_counts_agree_with_sclite_on_timed_segments(program, tmp_path):
    draw = random.Random(1)
    stm = [
        f"f a s {n * 10 + 1} {n * 10 + 9} {marked_up(draw, 12) if n % 7 else 'IGNORE_TIME_SEGMENT_IN_SCORING'}\n"
        for n in range(1, 60)
    ]
    ctm = [f"f a {n * 1.37:.2f} 0.50 {draw.choice('abcd')}\n" for n in range(450)]
    (tmp_path / "ref").write_text("".join(stm))
    (tmp_path / "hyp").write_text("".join(ctm))

    ours = count_errors(aligned(read_stm(stm)[0], read_ctm(ctm)[0], LITERAL))

    theirs = sclite(program, "-r", tmp_path / "ref", "stm", "-h", tmp_path / "hyp", "ctm")
    assert list(astuple(ours)) == np.sum(theirs, 0).tolist()


@given(words.filter(bool), words)
def test_no_alignment_has_fewer_errors_than_jiwers_or_costs_more(ref, hyp):
    ours, least = errors(ref, hyp), jiwer.process_words(ref, hyp)

    assert ours.total >= least.substitutions + least.deletions + least.insertions
    assert 3 * ours.total + ours.substitutions <= 4 * least.substitutions + 3 * (
        least.deletions + least.insertions
    )
    assert ours.reference_words - ours.deletions + ours.insertions == len(hyp.split())


def test_an_empty_side_has_a_defined_result():
    assert errors("", "").rate is None
    assert errors("", "a b").rate is None
    assert errors("a b", "").rate == 1
    assert errors("", "a b").insertions == 2


@pytest.mark.parametrize("seed", range(6))
def test_a_long_text_aligns_in_its_band_as_it_would_whole(monkeypatch, seed):
    draw = random.Random(seed)
    vocabulary = [str(int(500 ** draw.random())) for _ in range(2000)]
    ref = draw.choices(vocabulary, k=1500)
    hyp = [
        w
        for word in ref
        for w in (
            [word] if draw.random() > seed / 8 else draw.choices(vocabulary, k=draw.randrange(3))
        )
    ]
    # One passage is missed, and another, a little later, is made up.
    hyp[300:900] = hyp[600:850] + draw.choices(vocabulary, k=300)
    ref[::100] = [f"{{ {word} / @ / uh oh }}" for word in ref[::100]]
    scripts = [read_trn([f"{' '.join(own)} (a_1)"])[0] for own in (ref, hyp)]
    banded = count_errors(aligned(*scripts, LITERAL))

    monkeypatch.setattr(band, "WHOLE_UP_TO", 10**9)

    assert count_errors(aligned(*scripts, LITERAL)) == banded


@pytest.mark.parametrize(
    ("normaliser", "language", "ref", "hyp"),
    [
        (
            "english",
            "en",
            "Mr. Brask’s colour cost $25.",
            "mister brask's color cost twenty five dollars",
        ),
        ("english", "en", "ANNA: It is [music] over (she says).", "it is over she says"),
        ("spoken", "es", "Subió un 20%.", "subió un veinte por ciento"),
        ("basic", "", "Well, yes!", "well yes"),
    ],
)
def test_a_normaliser_forgives_what_is_only_a_way_of_writing(normaliser, language, ref, hyp):
    assert errors(ref, hyp, NetworkBuilder(normaliser, language)).total == 0
    assert errors(ref, hyp).total > 0


@pytest.fixture
def steps():
    return pairs("the ferry strike is over", "the fair e strike over")


def test_character_errors_count_the_spaces_too(steps):
    assert measures.character_errors(steps) == measures.ErrorCount(errors=7, total=24)


def test_term_errors_count_missing_and_added_terms(steps):
    terms = {"ferry", "fair", "strike"}

    assert measures.term_errors(steps, terms.__contains__) == measures.ErrorCount(errors=2, total=2)


def test_errors_can_be_counted_on_chosen_words(steps):
    wanted = {"ferry", "over"}

    assert measures.errors_on(steps, wanted.__contains__) == measures.ErrorCount(errors=1, total=2)


def test_a_run_of_errors_costs_its_heavier_side(steps):
    weights = {"ferry": 5, "fair": 2, "e": 1}
    wrong, ref = Counter(measures.stretches(steps)), Counter(measures.reference_texts(steps))

    assert measures.weighted_rate(wrong, ref, lambda word: weights.get(word, 1)) == (5 + 1) / 9


def test_the_word_whose_loss_hurts_retrieval_gets_the_weight():
    ref = Counter(["brask", "the", "said"])
    cases = [
        Case(Counter([measures.Stretch((word,), ())]), ref, float(word == "brask")) for word in ref
    ] * 5

    weights = fit_weights(cases, lambda word: 1)

    assert weights["brask"] > 10 * max(weights["the"], weights["said"])
