"""From references to a report, with a real model. The worker's loop runs in this process."""

import json

import pytest

from bnsite.archive.models import Collection, Recording
from bnsite.evaluation.breakdown import boundary_rows
from bnsite.evaluation.models import Comparison, Reference
from bnsite.jobs.models import Job
from bnsite.language_models.store import trained_model
from tests.support import media
from tests.support.evaluating import Evaluating
from tests.support.jobs import drain
from tests.support.media import MATERIAL, WHISPER
from transcription.transcriber import Transcriber

NAME = "monday-morning"


@pytest.fixture
def site(evaluator, collection):
    return Evaluating(evaluator, collection)


@pytest.fixture
def recording(site, admin):
    Collection.objects.update(model=WHISPER)
    site.post("upload", admin, uploads={f"{NAME}.opus": (MATERIAL / f"{NAME}.opus").read_bytes()})
    drain(Job.Kind.TRANSCRIBE)
    return Recording.objects.get()


def test_the_preview_says_what_matched_and_saves_nothing(site, transcribed):
    for title in ("Evening news", "late", "twin", "twin"):
        transcribed("Words.", title=title)
    stm = "late 1 s 0 1 Good night\nabsent 1 s 0 1 Hello\n"

    page = site.post(
        "references",
        uploads={"evening_NEWS.ref.txt": "Hello.", "all.stm": stm, "twin.txt": "a", "b.srt": "x"},
    ).text

    assert "2 of 5 matched" in page
    for cause in ("is called absent", "2 recordings are called twin", "Line 1 belongs to no cue"):
        assert cause in page
    assert not Reference.objects.exists()


@pytest.fixture
def outside_report(site, transcribed):
    said = "Helena Brask opened the line in Saltmere today"
    for n in range(12):
        transcribed(said, title=f"r{n}")
    site.keep(
        {
            "all.stm": "".join(
                f"r{n} 1 s 0 4 <f0> {said[:23]}\nr{n} 1 s 4 9 <f2> {said[23:]}\n" for n in range(12)
            )
        }
    )
    for system, text in (
        ("<b>Good", said.replace("today", "")),
        ("Poor", said.replace("Brask", "brass key")),
    ):
        site.keep({f"r{n}.txt": text for n in range(12)}, purpose="output", system=system)
    return site.compare(outside=["<b>Good", "Poor"], keywords="Brask")


def test_outside_systems_are_ranked_and_tested(outside_report):
    good, poor = outside_report["systems"]

    assert outside_report["verdict"].startswith(
        "<b>Good wins, with a word error rate of 12.5% against 25.0% for Poor: 12.5 points, or 50%, fewer errors. That is significant"
    )
    assert good["conditions"] == {"F0": [0, 48], "F2": [12, 48]}
    assert poor["conditions"] == {"F0": [24, 48], "F2": [0, 48]}
    assert good["names"] == 0
    assert poor["names"] == 0.5
    assert poor["weighted"]["keywords"] == 1
    assert poor["confusions"] == [["brask", "brass key", 12]]


def test_a_figure_leads_to_its_recordings_and_their_words(outside_report, evaluator):
    address = f"{Comparison.objects.get().get_absolute_url()}recordings/"

    rows = evaluator.get(address, {"condition": "F2"}).context["words"]
    columns = evaluator.get(f"{address}{rows[0].recording['id']}/").context["columns"]

    assert [row.rate for row in rows] == [0.25] * 12
    assert [(c.said, c.heard) for c in columns if c.is_wrong] == [
        ("", [("", ""), ("I", "brass")]),
        ("brask", [("C", "brask"), ("S", "key")]),
        ("today", [("D", ""), ("C", "today")]),
    ]


def test_a_reports_pages_and_exports_escape_names_and_hold_its_figures(outside_report, evaluator):
    address = Comparison.objects.get().get_absolute_url()

    for page in (address, f"{address}recordings/?condition=F2", f"{address[:-1]}.html"):
        assert "<b>Good" not in evaluator.get(page).text
    assert "words,Poor,all,wer,0.25" in evaluator.get(f"{address[:-1]}.csv").text
    assert evaluator.get(f"{address[:-1]}.json").json() == outside_report


def test_an_empty_reference_or_output_gives_a_report(site, transcribed, evaluator):
    transcribed("Words.", title="a")
    site.keep({"a.txt": ""})
    site.keep({"a.txt": ""}, purpose="output", system="Mute")

    assert "no error rate" in site.compare(outside=["Mute"])["verdict"]
    assert evaluator.get(Comparison.objects.get().get_absolute_url()).status_code == 200


@pytest.mark.slow
def test_corrections_change_no_hypothesis_and_nothing_is_computed_twice(
    recording, site, evaluator, monkeypatch
):
    site.keep({f"{NAME}.txt": media.script(NAME)})
    site.keep({f"{NAME}.json": json.dumps({"segments": media.stories_in(NAME)})}, content="w")
    queries = {"q.jsonl": json.dumps({"id": 1, "text": "puffins", "relevant": [f"{NAME}@35"]})}
    plan = {"models": "own", "systems": ["greedy", "domain"], "segmenters": ["fusion"]}
    first = site.compare(**plan, queries=queries)
    assert 0 < first["systems"][0]["wer"] < 0.15
    assert [
        row["recall"][first["segmentation"]["chosen"]]
        for row in first["segmentation"]["rows"]
        if row["method"] == "fusion"
    ] == [1, 1]
    assert first["retrieval"]["passages"] == 3
    assert first["retrieval"]["systems"][0]["mrr"] == 1
    assert first["notes"] == ["domain is left out, since there is no domain text."]

    evaluator.post(
        f"/recordings/{recording.pk}/stories/",
        {"story": recording.stories.last().pk, "action": "merge"},
    )
    evaluator.post(
        f"/recordings/{recording.pk}/corrections/",
        {"start": 0, "end": 99, "text": media.script(NAME)},
    )
    monkeypatch.delattr(Transcriber, "decode")
    second = site.compare(**plan, queries=queries)

    assert recording.corrections.exists()
    assert second["systems"] == first["systems"]
    assert second["segmentation"] == first["segmentation"]


@pytest.mark.slow
def test_models_are_combined_from_the_words_that_each_gave(recording, site, monkeypatch):
    site.keep({f"{NAME}.txt": media.script(NAME)})
    plan = {"models": [media.WAV2VEC2, "own"], "systems": "greedy"}
    site.compare(**plan)
    monkeypatch.delattr(Transcriber, "decode")

    report = site.compare(**plan, combinations=["rover", "time-rescoring"])

    rates = {system["name"]: system["wer"] for system in report["systems"]}
    for how in ("rover", "time-rescoring"):
        assert rates[f"{how} of 2 models, greedy"] < rates["wav2vec2-base-960h greedy"]
    assert report["notes"] == [f"Where models are combined, {WHISPER} leads, and wins ties."]


def test_one_model_cannot_be_combined(site):
    page = site.post("compare", models="own", systems="greedy", combinations="rover")

    assert "two or more models to combine" in page.text


@pytest.mark.slow
def test_a_reference_that_was_edited_or_tuned_on_is_labelled(recording, site, evaluator):
    evaluator.post(f"/recordings/{recording.pk}/reference/", {"stories": "on"})
    evaluator.post(f"/recordings/{recording.pk}/reference/purpose/")
    assert (
        "No recording here has a reference for evaluation"
        in site.post("compare", models="own", systems="greedy").text
    )

    notes = " ".join(site.compare(models="own", systems="greedy", with_tuning_set="on")["notes"])

    assert f"The tuning set includes {NAME}" in notes
    assert f"one recording were made by editing the output of {WHISPER}, trigram-oov" in notes


@pytest.mark.slow
def test_a_model_whose_text_becomes_a_reference_is_trained_again_without_it(
    recording, site, admin, collection
):
    site.post(
        "texts", admin, uploads={"a.txt": f"{media.script(NAME)}\nZebras graze."}, language="en"
    )
    drain(Job.Kind.TRAIN)
    site.keep({f"{NAME}.txt": media.script(NAME).upper()})
    Job.objects.filter(kind="train").update(priority=99)

    notes = site.compare(models="own", systems="greedy")["notes"]

    assert notes == [
        f"The domain language model's text holds the reference for {NAME}, which flatters the systems that use it."
    ]
    assert sorted(trained_model(collection, "en").words.vocabulary) == ["graze", "zebras"]
    assert site.compare(models="own", systems="greedy")["notes"] == []


def test_a_segmenters_recordings_are_listed_with_the_most_errors_first():
    counts = {"perfect": [2, 2, 2], "misses": [1, 4, 1], "false alarm": [2, 2, 3]}
    recordings = [
        {"title": t, "found": {"fusion|reference": {"counts": c}}} for t, c in counts.items()
    ]

    rows = boundary_rows({"segmentation": {"recordings": recordings}}, "fusion|reference")

    assert [row.recording["title"] for row in rows] == ["misses", "false alarm", "perfect"]


def test_a_system_that_hedges_is_labelled_and_namesakes_stay_apart_in_the_csv(site, transcribed):
    made = [transcribed("The ferry sails.", title="News", filename=n) for n in "ab"]
    site.keep({f"{n}.txt": "The ferry sails." for n in "ab"})
    site.keep_output("Hedger", {"all.trn": "the { fairy / ferry } sails (a)\nthe sails (b)\n"})

    (note,) = site.compare(outside="Hedger")["notes"]

    rows = site.client.get(f"{Comparison.objects.get().get_absolute_url()[:-1]}.csv").text
    assert "The output of Hedger has alternatives" in note
    assert f"News ({made[0].pk}),wer,0.0" in rows


def test_references_and_judgements_match_a_files_name_once_it_has_a_title(site, transcribed):
    transcribed("The ferry sails.", title="Monday at six", filename="tapes/six.mp3")
    site.keep({"six.txt": "The ferry sails."})
    site.keep_output("Agency", {"all.stm": "six 1 s 0 3 The fairy sails\n"})
    query = json.dumps({"id": 1, "text": "ferry", "relevant": ["six"]})

    report = site.compare(outside="Agency", queries={"q.jsonl": query})

    assert report["systems"][0]["substitutions"] == 1
    assert report["retrieval"]["queries"] == 1
