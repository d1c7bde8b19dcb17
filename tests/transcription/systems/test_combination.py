import random
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from transcription.lm.builtin import builtin_model
from transcription.lm.mixture import mix
from transcription.lm.weights import FOR_LETTERS
from transcription.recognisers.language_scorer import LanguageScorer
from transcription.recognisers.output import Arc, texts_of
from transcription.systems.consensus import least_risk
from transcription.systems.lattice import Lattice
from transcription.systems.network import word_network
from transcription.systems.rover import rover
from transcription.words import Word, text_of

sentences = st.lists(st.sampled_from("abcd"), max_size=8)


def timed(texts):
    return [Word(text, n, n + 0.5, 1) for n, text in enumerate(texts)]


@given(st.lists(sentences, min_size=1, max_size=5))
def test_each_hypothesis_can_be_read_back_from_the_network(hypotheses):
    slots = word_network(list(map(timed, hypotheses)))

    for n, texts in enumerate(hypotheses):
        assert [slot[n].text for slot in slots if slot[n]] == texts


def test_rover_can_be_right_where_every_input_is_wrong():
    inputs = ["x b c d", "a b y d", "a b c d e"]

    assert text_of(rover([timed(text.split()) for text in inputs])) == "a b c d"


def garbled(truth, rng):
    words = []
    for n, text in enumerate(truth):
        start = n * 0.2 + 2 * (n // 9)
        for offset, chance in ((0, 0.9 if n else 1), (0.1, 0.1)):
            if rng.random() < chance:
                heard = text if not offset and rng.random() < 0.8 else rng.choice("abcdefghijkl")
                opening, confidence = round(start + offset, 2), rng.randint(5, 100) / 100
                words.append(Word(heard, opening, opening + 0.09, confidence))
    return words


@pytest.mark.parametrize("seed", range(60))
def test_rover_agrees_with_nist(program, tmp_path, seed):
    rng = random.Random(seed)
    truth = rng.choices("abcdefghijkl", k=rng.randint(3, 25))
    hypotheses = [garbled(truth, rng) for _ in range(rng.randint(2, 5))]
    alpha, empty = rng.choice([0, 0.3, 0.7, 1]), rng.choice([0.205, 0.705])
    command = [program("sctk"), "rover", "-m", "avgconf", "-a", str(alpha), "-c", str(empty)]
    for n, words in enumerate(hypotheses):
        lines = (f"f 1 {w.start} 0.09 {w.text} {w.confidence}\n" for w in words)
        (tmp_path / f"{n}.ctm").write_text("".join(lines))
        command += ["-h", f"{n}.ctm", "ctm"]
    subprocess.run(
        [*command, "-o", "out"], cwd=tmp_path, check=True, capture_output=True, timeout=9
    )
    theirs = [line.split() for line in (tmp_path / "out").read_text().splitlines()]

    ours = rover(hypotheses, alpha, empty)

    assert [word.text for word in ours] == [row[4] for row in theirs]
    assert [w.start for w in ours] == pytest.approx([float(row[2]) for row in theirs], abs=1e-3)


def test_consensus_prefers_the_likeliest_word_to_the_likeliest_sentence():
    scored = [(timed("ax"), -1.0), (timed("by"), -1.2), (timed("bz"), -1.3)]

    assert text_of(least_risk(scored)) == "b x"


def test_a_heavy_word_needs_a_majority():
    scored = [(timed("b"), -1.0), (timed("a"), -1.2), (timed(""), -1.3)]

    assert text_of(least_risk(scored)) == "b"
    assert text_of(least_risk(scored, lambda word: 10 if word == "b" else 1)) == "a"


def test_a_path_changes_system_where_words_end_together(english):
    #  first   | the prime | minster   |
    #  second  | the crime | minister  |
    def arcs(*texts):
        return [(Arc(n, n + 1, Word(text, n, n + 1, 1), -1),) for n, text in enumerate(texts)]

    lattice = Lattice(arcs("the", "prime", "minster") + arcs("the", "crime", "minister"))
    scorer = LanguageScorer(mix(english, builtin_model(english), None), FOR_LETTERS)

    assert texts_of(lattice.best_path(scorer)) == ("the", "prime", "minister")
