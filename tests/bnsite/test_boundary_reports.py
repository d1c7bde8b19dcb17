"""A segmenter's figures are those that a count by hand gives."""

import json
import random

import pytest

from bnsite.archive.models import Recording, Transcript
from bnsite.commands import evaluate
from bnsite.evaluation.models import Comparison
from bnsite.jobs.models import Job
from tests.support.evaluating import Evaluating
from tests.support.jobs import drain
from tests.support.uploads import post_files

FERRY = "The ferry strike closed the port again today. "
COMET = "A bright comet will cross the night sky. "
STORIES = FERRY * 12 + COMET * 12


@pytest.fixture
def site(evaluator, collection):
    return Evaluating(evaluator, collection)


def table(**places):
    rows = (f"{name},{place}\n" for name, own in places.items() for place in own)
    return {"all.csv": "recording,start\n" + "".join(rows)}


def row_of(report, method):
    found = report["segmentation"]
    row = next(row for row in found["rows"] if row["method"] == method)
    return row | {name: row[name][found["chosen"]] for name in ("precision", "recall", "f")}


@pytest.fixture
def two(site, transcribed):
    for title in "ab":
        transcribed(STORIES, title=title)
    site.keep(table(a=[96], b=[48, 96]), content="s")


def test_an_outside_segmenter_is_scored_alone_and_on_the_recordings_that_it_skipped(site, two):
    site.keep_output("Agency", table(a=[96]), content="s")

    report = site.compare(outside="Agency")

    assert row_of(report, "Agency")["f"] == 0.5
    assert report["notes"] == [
        "Agency gave no boundaries for 1 of 2 recordings, and is scored as having found none there."
    ]
    assert site.client.get(Comparison.objects.get().get_absolute_url()).status_code == 200


def test_a_recording_that_lacks_a_systems_words_still_counts_for_its_boundaries(site, two):
    site.keep({"a.txt": STORIES, "b.txt": STORIES})
    site.keep_output("Agency", {"a.txt": STORIES})
    site.keep_output("Agency", table(a=[96]), content="s")

    report = site.compare(outside="Agency", segmenters="texttiling")

    assert row_of(report, "Agency")["f"] == 0.5
    assert row_of(report, "texttiling")["recall"] == 2 / 3
    (listed,) = site.client.get("/api/v1/comparisons/").json()["results"]
    assert listed["notes"] == report["notes"]
    assert "1 of 2 recordings are left out of the word errors" in site.client.get("/reports/").text


@pytest.mark.parametrize(("content", "tolerance"), [("s", "5s"), ("w", "5w")])
def test_a_report_and_the_command_agree(site, transcribed, tmp_path, capsys, content, tolerance):
    draw, names = random.Random(0), "abcd"
    for title in names:
        # The recogniser missed a third of the words.
        transcribed(FERRY * 4 + COMET * 12, title=title)
    Recording.objects.update(duration=192)
    site.keep({f"{name}.txt": STORIES for name in names})
    true, found = (
        table(**{name: draw.sample(range(2, 190), 9) for name in own}) for own in (names, "abc")
    )
    site.keep(dict(true), content=content)
    site.keep_output("Agency", dict(found), content=content)
    paths = tmp_path / "true.csv", tmp_path / "found.csv"
    for path, files in zip(paths, (true, found), strict=True):
        path.write_text(files["all.csv"])

    row = row_of(site.compare(outside="Agency", tolerance=tolerance), "Agency")
    evaluate.main(["boundaries", *map(str, paths), "--tolerance", tolerance])

    printed = json.loads(capsys.readouterr().out)
    assert 0 < row["f"] < 1
    assert all(row[name] == printed[name] for name in ("precision", "recall", "f"))


@pytest.mark.parametrize("tolerance", ["5s", "5w"])
def test_stories_that_the_recogniser_did_not_hear_count_as_missed(site, transcribed, tolerance):
    transcribed(STORIES, title="a")
    Recording.objects.update(duration=400)
    site.keep(table(a=[96, 250, 300, 350]), content="s")

    report = site.compare(segmenters="texttiling", tolerance=tolerance)

    assert row_of(report, "texttiling")["recall"] == 1 / 4


@pytest.mark.parametrize(("content", "place"), [("s", 48), ("w", 96)])
def test_segmenters_are_scored_on_captions_alone(site, admin, collection, content, place):
    cues = (
        f"{n + 1}\n00:{n * 4 // 60:02}:{n * 4 % 60:02},000 --> "
        f"00:{(n * 4 + 3) // 60:02}:{(n * 4 + 3) % 60:02},900\n{text}\n\n"
        for n, text in enumerate([FERRY] * 12 + [COMET] * 12)
    )
    post_files(admin, collection, ("late.srt", "".join(cues)))
    drain(Job.Kind.TRANSCRIBE)
    site.keep(table(late=[place]), content=content)

    report = site.compare(models="own", systems="greedy", segmenters="texttiling")

    row = row_of(report, "texttiling")
    assert row["f"] == 1
    assert row["text"] == "caption"
    assert report["notes"] == [
        "This site's systems are left out, since there is no sound for them."
    ]
    address = (
        f"{Comparison.objects.get().get_absolute_url()}recordings/{Recording.objects.get().pk}/"
    )
    assert "<audio" not in site.client.get(address).text


def test_captions_are_not_passed_off_as_recognised_text(site, two):
    Transcript.objects.filter(recording__title="a").update(settings={"script": {}})

    (note,) = site.compare(segmenters="texttiling")["notes"]

    assert note.startswith("For 1 of 2 recordings, the “recognised” text is captions or follows")


def test_rows_on_fewer_recordings_are_marked(site, two):
    site.keep({"a.txt": STORIES})
    site.compare(segmenters="texttiling")

    page = site.client.get(Comparison.objects.get().get_absolute_url()).text

    assert "Reference text is scored on only 1 of the 2 recordings" in page


@pytest.mark.parametrize(("unit", "is_old"), [("s", False), ("w", False), ("s", True)])
def test_the_page_behind_a_bar_adds_up_to_it_at_each_tolerance(site, two, unit, is_old):
    site.keep_output("Agency", table(a=[99], b=[60, 120]), content="s")
    found = site.compare(outside="Agency", tolerance=f"5{unit}")["segmentation"]
    comparison = Comparison.objects.get()
    for recording in comparison.report["segmentation"]["recordings"] if is_old else ():
        del recording["found"]["Agency|recognised"]["matched"]
    comparison.save()

    pages = (
        site.client.get(
            f"{comparison.get_absolute_url()}recordings/",
            {"segmenter": "Agency|recognised", "tolerance": size},
        )
        for size in found["tolerances"]
    )

    scores = [page.context["total"].f for page in pages]
    assert scores == found["rows"][-1]["f"]
    assert len(set(scores)) == 4


def test_a_segmenter_needs_reference_boundaries(site, transcribed):
    transcribed(STORIES, title="a")
    site.keep({"a.txt": STORIES})

    assert "has reference boundaries" in site.post("compare", segmenters="texttiling").text


def test_a_report_on_boundaries_alone_follows_its_recordings_out_of_sight(site, two):
    site.compare(segmenters="texttiling")
    closed = type(site.collection).objects.create(name="Closed")

    Recording.objects.filter(title="a").update(collection=closed)

    assert site.client.get(Comparison.objects.get().get_absolute_url()).status_code == 404
