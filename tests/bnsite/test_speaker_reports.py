"""Speakers are scored against RTTM."""

import pytest

from bnsite.archive.models import AudioLabels, Recording
from bnsite.evaluation.erasure import forget
from bnsite.evaluation.exports import report_rows
from bnsite.evaluation.models import Comparison, Reference, RemovedReference, TurnList
from bnsite.workflows.references import restore
from tests.support.evaluating import Evaluating

SAID = "Why does the ferry stop? The crews are on strike."
TURN = "SPEAKER talk 1 {} {} <NA> <NA> {} <NA> <NA>\n".format
TRUTH = TURN(0, 5, "Ana") + TURN(5, 5, "Tom")


@pytest.fixture
def site(evaluator, collection):
    return Evaluating(evaluator, collection)


@pytest.fixture
def talk(transcribed):
    made = transcribed(SAID, title="talk")
    AudioLabels.objects.create(recording=made, stretches=[], turns=[[0, 10, 1]], voice_model="a")
    made.speakers.create(number=1)
    return made


def test_a_report_scores_this_sites_speakers_and_an_outside_systems(site, talk):
    assert "2 speaker turns" in site.keep({"talk.rttm": TRUTH})
    site.keep_output("Agency", {"talk.txt": TURN(0, 5, 1) + TURN(5, 5, 2)}, content="speakers")

    report = site.compare(outside=["Agency"])

    own, agency = report["speakers"]["rows"]
    assert own["wrong_words"] == 0.5
    assert own["right_counts"] == 0
    assert agency["right_counts"] == 1
    assert report["verdict"] == "The diarisation error rate is 0.0% for Agency and 50.0% for this site."  # fmt: skip
    assert ["speakers", "this site", "all", "der", 0.5] in report_rows(report)
    assert "<b>50.0%</b>" in site.client.get(Comparison.objects.get().get_absolute_url()).text

    forget(Recording.objects.all())
    assert "talk" not in str(Comparison.objects.get().report)


def test_turns_come_with_words_and_go_to_the_bin_when_replaced_or_removed(site, talk):
    site.keep({"talk.rttm": TRUTH, "talk.txt": SAID})
    assert "Replaces what is there" in site.keep({"talk.rttm": TURN(0, 10, "Liv")})

    restore(RemovedReference.everything.get())
    assert TurnList.objects.get().turns == [[0, 5, "Ana"], [5, 10, "Tom"]]

    site.client.delete(f"/api/v1/speaker-turns/{TurnList.objects.get().pk}/")
    assert not TurnList.objects.exists()
    assert Reference.objects.exists()
    assert RemovedReference.everything.count() == 2


def test_turns_that_do_not_fit_are_left_out_with_the_reason(site, talk):
    assert "past the recording" in site.keep({"talk.rttm": TURN(500, 5, "Ana")})
    assert "Line 1 is not" in site.keep({"talk.rttm": SAID})
    assert not TurnList.objects.exists()


def test_only_a_recording_with_speakers_is_exported_as_rttm(journalist, talk, transcribed):
    address = "/recordings/{}/export/?format=rttm".format

    assert journalist.get(address(talk.pk)).text == TURN("0.000", "9.900", "Speaker_1")
    assert "needs speakers" in journalist.get(address(transcribed(SAID).pk)).text
