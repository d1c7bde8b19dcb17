"""Estimated error rates on the site, and the list of the worst recordings."""

import pytest
from django.contrib.auth.models import User

from bnsite.archive.models import Collection, Derivation, Recording, Transcript
from bnsite.archive.packing import pack_words
from bnsite.jobs.models import Job
from bnsite.workflows import bin, derived, edit
from tests.support.jobs import drain

STORIES = "A storm hit the coast.", "The fairy strike has ended."


@pytest.fixture
def doubtful(transcribed):
    """Make a recording whose second story was recognised with this confidence."""

    def make(title, confidence, **about):
        made = Recording.objects.get(pk=transcribed(*STORIES, title=title, **about).pk)
        words = [w._replace(confidence=1 if w.start < 5 else confidence) for w in made.words]
        Transcript.objects.filter(recording=made).update(
            words=pack_words(words), model="openai/whisper-base.en", system="greedy"
        )
        drain(Job.Kind.ESTIMATE)
        return Recording.objects.get(pk=made.pk)

    return make


def worst(client):
    listed = [row["title"] for row in client.get("/api/v1/recordings/worst/").json()["results"]]
    assert [recording.title for recording in client.get("/review/").context["page"]] == listed
    return listed


def test_the_worst_come_first_for_those_who_may_see_them(doubtful, journalist, admin):
    doubtful("Fair", 0.9)
    doubtful("Poor", 0.4)
    doubtful("Secret", 0.2, into=Collection.objects.create(name="Private", language="en"))
    bin.discard(doubtful("Binned", 0.1))

    assert worst(journalist) == ["Poor", "Fair"]
    assert worst(admin) == ["Secret", "Poor", "Fair"]


def test_the_list_leads_to_the_worst_story_and_a_check_moves_it_down(doubtful, journalist):
    doubtful("Fair", 0.9)
    poor = doubtful("Poor", 0.4)

    page = journalist.get(f"/recordings/{poor.pk}/worst/", follow=True)
    assert page.context["story"].start == 5
    assert "Transcribe again" in page.text
    assert "Next doubtful word" in page.text

    edit.correct(poor, User.objects.get(), 5, 9.9, "The ferry strike has ended.", checked=True)
    drain(Job.Kind.ESTIMATE)
    assert worst(journalist) == ["Fair"]


def test_the_page_the_api_and_an_export_agree(doubtful, journalist):
    recording = doubtful("Poor", 0.7)
    rate = journalist.get(f"/api/v1/recordings/{recording.pk}/").json()["estimated_error_rate"]
    exported = journalist.get(f"/recordings/{recording.pk}/export/?format=json").json()
    page = journalist.get(recording.get_absolute_url()).text

    assert 0.1 < rate == exported["estimated_error_rate"] < 0.3
    assert f"About {rate:.0%} of this recording’s words" in page
    assert "rough guess" not in page


def test_another_language_is_said_to_be_a_rough_guess(doubtful, journalist):
    recording = doubtful("Tarde", 0.7, language="es")

    assert "rough guess" in journalist.get(recording.get_absolute_url()).text
    assert "not known to hold" in journalist.get("/review/").text


def test_recordings_from_before_an_upgrade_are_estimated_by_the_sweep(doubtful, journalist):
    doubtful("Old", 0.5)
    Recording.objects.update(estimated_error_rate=None)
    Derivation.objects.filter(kind=Job.Kind.ESTIMATE).delete()
    Job.objects.all().delete()

    derived.sweep()
    assert "being worked out" in journalist.get("/review/").text
    drain(Job.Kind.ESTIMATE)

    assert worst(journalist) == ["Old"]
