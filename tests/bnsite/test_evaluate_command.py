import json

import pytest

from bnsite.commands import evaluate


@pytest.fixture
def run(tmp_path, capsys):
    def command(measure, reference, hypothesis, *options):
        paths = [tmp_path / "a.ref", tmp_path / "a.hyp"]
        for path, text in zip(paths, (reference, hypothesis), strict=True):
            path.write_text(text)
        status = evaluate.main([measure, *map(str, paths), *options, "--format", "json"])
        printed = capsys.readouterr()
        return printed.err if status else json.loads(printed.out)

    return command


def test_wer_uses_the_languages_own_normaliser_unless_told_otherwise(run):
    texts = "The 20 ferries sail.", "the twenty fairies sail now"

    assert run("wer", *texts) == {
        "substitutions": 1,
        "deletions": 0,
        "insertions": 1,
        "reference_words": 4,
        "wer": 0.5,
    }
    assert run("wer", *texts, "--normaliser", "none")["substitutions"] == 3


def test_an_empty_reference_has_no_error_rate(run):
    assert run("wer", "", "a")["wer"] is None


def test_utterances_pair_by_id_and_a_missing_one_counts_as_deleted(run):
    reference = "a b (u_1)\nc d (u_2)\ne (u_3)\n"

    assert run("wer", reference, "c d (U_2)\na b (u_1)\n", "--normaliser", "none")["wer"] == 1 / 5
    assert "a.hyp: it has words for u_9" in run("wer", reference, "a (u_9)\n")


def test_boundaries_are_scored_within_the_tolerance(run):
    reference = '{"boundaries": [100, 200], "length": 300}'

    strict, loose = (
        run("boundaries", reference, "[0, 110, 200, 250, 300]", "--tolerance", t)
        for t in ("5s", "15w")
    )

    assert strict["precision"] == 1 / 3
    assert strict["recall"] == 1 / 2
    assert strict["f"] == 0.4
    assert loose["f"] == 0.8
    assert 0 < loose["pk"] <= loose["windowdiff"] < 1


def test_without_a_length_there_is_no_pk_or_windowdiff(run):
    assert run("boundaries", "[100]", "[]", "--tolerance", "5s") == {
        "precision": 0,
        "recall": 0,
        "f": 0,
        "pk": None,
        "windowdiff": None,
    }


def test_times_are_not_scored_with_a_tolerance_in_words(run):
    assert "has times" in run("boundaries", "time\n4\n", "[4]", "--tolerance", "15w")


def test_a_hypothesis_that_starts_late_has_missed_what_came_before(run):
    def recall(reference, start):
        stories = f"start,end\n{start},300\n300,400\n"
        return run("boundaries", reference, stories, "--tolerance", "5s")["recall"]

    assert recall("[100, 200, 300]", 250) == 1 / 3
    assert recall("[4, 300]", 4.5) == 1


@pytest.mark.parametrize(
    ("reference", "hypothesis", "caveat"),
    [
        ("recording,time\na,9\nb,9\n", "recording,time\na,9\n", "lacks 1 of 2, such as b"),
        ('{"boundaries": [9], "length": 60}', "[9, 9000]", "Not counted: 1 of"),
        ("", "", "The reference has no boundaries"),
    ],
)
def test_what_the_figures_hide_is_said(tmp_path, capsys, reference, hypothesis, caveat):
    paths = tmp_path / "a.ref", tmp_path / "a.hyp"
    for path, text in zip(paths, (reference, hypothesis), strict=True):
        path.write_text(text)

    evaluate.main(["boundaries", *map(str, paths), "--tolerance", "5s"])

    assert caveat in capsys.readouterr().err


def test_speakers_pair_by_recording_and_a_missing_one_counts_as_missed(run):
    turn = "SPEAKER {} 1 {} {} <NA> <NA> {} <NA> <NA>\n".format
    reference = turn("a", 0, 6, "Ana") + turn("a", 6, 4, "Tom") + turn("b", 0, 10, "Liv")

    figures = run("speakers", reference, turn("a", 0, 10, "1"), "--collar", "0")

    assert figures["confusion"] == 0.2
    assert figures["missed"] == 0.5
    assert figures["der"] == 0.7
    assert "line 1 is not “SPEAKER" in run("speakers", reference, "Good evening.")
