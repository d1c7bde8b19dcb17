"""A word of a report plays the moment at which it was said."""

import json

import pytest

from bnsite.archive.models import Collection, Recording
from bnsite.evaluation.columns import pack_pairs, unpack_pairs
from bnsite.evaluation.models import Alignment, Comparison
from bnsite.jobs.models import Job
from bnsite.workflows.bin import discard
from tests.support import media
from tests.support.evaluating import Evaluating
from tests.support.jobs import drain
from tests.support.uploads import cut, post_files

FIRST, SECOND = "The ferry sails from Oslo at dawn.", "Puffins nest on the northern cliff."
# At a word a second. The reference leaves out this minute.
ADVERT = "Buy soap today. " * 20


@pytest.fixture
def site(evaluator, collection):
    return Evaluating(evaluator, collection)


@pytest.fixture
def recording(site, transcribed):
    made = transcribed(FIRST, ADVERT, SECOND, title="a")
    site.keep({"a.txt": f"{FIRST} {SECOND}"})
    site.keep_output("One", {"a.txt": f"{FIRST} {SECOND}".replace("Puffins", "Muffins")})
    site.keep_output("Two", {"a.txt": f"{FIRST} {SECOND}".replace("northern", "")})
    return made


def errors(site):
    address = f"/api/v1/comparisons/{Comparison.objects.first().pk}/alignment/"
    columns = site.client.get(address, {"recording": Recording.objects.get().pk}).json()["columns"]
    return {c["said"]: c["time"] for c in columns if any(kind != "C" for kind, _ in c["heard"])}


def test_untimed_systems_take_their_times_from_the_sound(site, recording):
    site.compare(outside=["One", "Two"])

    assert errors(site) == {"puffins": 67, "northern": 71}


def test_an_older_report_without_times_gets_them_too(site, recording):
    site.compare(outside=["One", "Two"])
    for alignment in Alignment.objects.all():
        alignment.pairs = pack_pairs([p._replace(time=None) for p in unpack_pairs(alignment.pairs)])
        alignment.save()

    assert errors(site) == {"puffins": 67, "northern": 71}


def test_the_lag_of_captions_is_not_taken_on(site, recording):
    cues = f"00:04.000 --> 00:09.000\n{FIRST}\n\n01:12.000 --> 01:13.000\n{SECOND}\n"
    site.keep({"a.vtt": f"WEBVTT\n\n{cues}"})
    site.compare(outside=["One", "Two"])

    assert errors(site) == {"puffins": 67, "northern": 71}


def test_no_time_is_made_up_for_words_that_the_sound_does_not_have(site, recording, transcribed):
    transcribed(ADVERT, recording=recording)
    site.compare(outside=["One", "Two"])

    page = site.client.get(
        f"{Comparison.objects.get().get_absolute_url()}recordings/{recording.pk}/"
    )

    assert errors(site) == {"puffins": None, "northern": None}
    assert "a click cannot play them" in page.text


def test_retrieval_by_story_needs_no_system_of_this_site(site, recording):
    site.keep({"a.json": "[7]"}, content="w")
    queries = [
        {"id": 1, "text": "puffins", "relevant": ["a@70"]},
        {"id": 2, "text": "ferry", "relevant": []},
    ]

    report = site.compare(
        outside=["One", "Two"], queries={"q.jsonl": "\n".join(map(json.dumps, queries))}
    )

    assert report["retrieval"]["passages"] == 2
    assert [row["mrr"] for row in report["retrieval"]["systems"]] == [0, 1]
    assert report["notes"][0].startswith("Retrieval leaves out 1 of 2 queries")


def test_a_recording_in_the_bin_leads_back_to_the_report_which_says_so(site, recording):
    site.compare(outside=["One", "Two"])
    discard(recording)

    address = f"{Comparison.objects.get().get_absolute_url()}recordings/{recording.pk}/"
    page = site.client.get(address, follow=True).text

    assert "That recording is in the bin" in page
    assert "1 of its recordings is in the bin" in page


@pytest.mark.slow
def test_a_recording_whose_captions_are_trusted_is_listened_to(site, admin, collection):
    Collection.objects.update(model=media.WHISPER, trusts_captions=True)
    said = " ".join(media.script("monday-morning").split()[:12])
    late = f"1\n00:00:09,000 --> 00:00:13,000\n{said}\n"
    post_files(admin, collection, ("a.wav", cut("monday-morning", 0, 14)), ("a.srt", late))
    drain(Job.Kind.TRANSCRIBE)
    site.keep({"a.txt": said})
    site.keep_output("One", {"a.txt": said.partition(" ")[2]})

    site.compare(outside="One")

    (time,) = errors(site).values()
    assert Recording.objects.get().words[0].start == 9
    assert time < 2
