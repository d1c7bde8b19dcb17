"""Nothing that an evaluator uploaded is lost by a removal or by another upload."""

import random

import pytest

from bnsite.evaluation.models import BoundaryList, Output, Reference, RemovedReference
from bnsite.evaluation.positions import Carrier
from bnsite.workflows.references import restore
from tests.support.evaluating import Evaluating
from transcription.errors import TextError

SAID = "The ferry sails at nine. Puffins nest on the cliff. Rain is due tonight."


@pytest.fixture
def site(evaluator, collection):
    return Evaluating(evaluator, collection)


@pytest.fixture
def recording(site, transcribed):
    made = transcribed(SAID, title="a")
    site.keep({"a.txt": SAID})
    site.keep({"a.json": "[5, 10]"}, content="w")
    site.keep_output("Agency", {"a.json": "[5]"}, content="w")
    return made


def held():
    lists = dict(BoundaryList.objects.values_list("system", "places"))
    return [reference.script.text for reference in Reference.objects.all()], lists


WHOLE = [SAID], {"": [5, 10], "Agency": [5]}


@pytest.mark.parametrize(
    ("old", "new", "places"),
    [
        ("ferry", "night ferry", [6, 11]),
        ("on the cliff", "there", [5, 8]),
        ("Puffins", "Many puffins", [5, 11]),
        ("nine.", "nine sharp.", [6, 11]),
        ("Puffins", "Gannets", [5, 10]),
        # The count of words stays the same.
        ("at nine. Puffins nest", "now. Puffins still nest", [4, 10]),
    ],
)
def test_boundaries_move_with_the_words_of_a_new_reference(site, recording, old, new, places):
    site.keep({"a.txt": SAID.replace(old, new)})

    assert held()[1] == {"": places, "Agency": places[:1]}


def test_positions_follow_their_words_through_random_edits():
    draw = random.Random(0)
    for _ in range(50):
        old = [f"w{n}" for n in range(200)]
        places, new = sorted(draw.sample(range(5, 195), 4)), list(old)
        for n in sorted(draw.sample(range(200), 15), reverse=True):
            if all(abs(n - place) > 2 for place in places):
                new[n : n + 1] = draw.choice([[], ["x"], ["x", old[n]]])

        moved = Carrier(" ".join(old), " ".join(new)).carry(places)

        assert [new[n] for n in moved] == [old[n] for n in places]


def test_a_removed_reference_comes_back_with_all_that_counted_its_words(recording, evaluator):
    evaluator.post(f"/recordings/{recording.pk}/reference/remove/")
    assert held() == ([], {})

    restore(RemovedReference.everything.get())

    assert held() == WHOLE
    assert not RemovedReference.everything.exists()


def test_a_replaced_reference_changes_places_with_the_newer_one(site, recording):
    site.keep({"a.txt": "Something else was said."}, purpose="tuning")
    assert held() == (["Something else was said."], {})

    restore(RemovedReference.everything.get())

    assert held() == WHOLE
    assert Reference.objects.get().purpose == "evaluation"
    assert str(RemovedReference.everything.get()) == "The reference for a (4 words)"


def test_the_same_file_again_puts_nothing_in_the_bin(site, recording):
    site.keep({"a.txt": SAID})
    site.keep({"a.json": "[5, 10]"}, content="w")

    assert held() == WHOLE
    assert not RemovedReference.everything.exists()


def test_boundaries_come_back_into_a_reference_that_has_changed_since(site, recording, evaluator):
    evaluator.delete(f"/api/v1/boundaries/{BoundaryList.objects.get(system='').pk}/")
    removed = RemovedReference.everything.get()
    site.keep({"a.txt": f"Good evening. {SAID}"})

    restore(removed)

    assert held()[1] == {"": [7, 12], "Agency": [7]}


def test_word_positions_wait_in_the_bin_for_their_reference(recording, evaluator):
    evaluator.post(f"/recordings/{recording.pk}/reference/remove/?system=Agency")
    evaluator.post(f"/recordings/{recording.pk}/reference/remove/")

    with pytest.raises(TextError, match="Bring that back first"):
        restore(RemovedReference.everything.get(system="Agency"))

    assert RemovedReference.everything.count() == 2


def test_what_the_api_deletes_or_marks_as_checked_can_be_brought_back(site, recording, evaluator):
    site.keep_output("Agency", {"a.txt": "The fairy sails."})
    evaluator.delete(f"/api/v1/outputs/{Output.objects.get().pk}/")
    evaluator.post("/api/v1/references/", {"recording": recording.pk, "with_stories": True})
    assert Reference.objects.get().made_from

    for removed in RemovedReference.everything.all():
        restore(removed)

    assert held() == WHOLE
    assert not Reference.objects.get().made_from
    assert Output.objects.get().script.text == "The fairy sails."


def test_the_preview_says_what_becomes_of_the_boundaries_and_the_purpose(site, recording):
    changed = site.post("references", uploads={"a.txt": f"Hello. {SAID}"}, purpose="tuning").text
    other = site.post("references", uploads={"a.txt": "Something else was said."}).text

    assert "Its story boundaries are kept" in changed
    assert "It was for evaluation, and will be for tuning" in changed
    assert "The boundaries of Agency have no place in these words, and go to the bin" in other


@pytest.mark.parametrize(
    ("name", "text", "content"),
    [
        ("a.txt", "", "words"),
        ("a.txt", " \n…\n", "words"),
        ("a.vtt", "WEBVTT\n", "words"),
        ("a.csv", "", "w"),
        ("a.csv", "time\n", "s"),
    ],
)
def test_an_empty_file_does_not_replace_a_good_one(site, recording, name, text, content):
    assert "0 of 1 matched" in site.keep({name: text}, content=content)
    assert held() == WHOLE


def test_an_empty_file_does_not_replace_one_that_came_after_its_preview(site, transcribed):
    transcribed(SAID, title="a")
    preview = site.post("references", uploads={"a.txt": ""})
    site.keep({"a.txt": SAID})

    site.client.post(preview.request["PATH_INFO"])

    assert held() == ([SAID], {})


def test_a_purpose_that_is_sent_twice_stays(recording, evaluator):
    for _ in range(2):
        evaluator.post(f"/recordings/{recording.pk}/reference/purpose/", {"purpose": "tuning"})

    assert Reference.objects.get().purpose == "tuning"
