from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.utils import timezone

from bnsite.archive.models import Collection, Recording
from bnsite.jobs.models import Job
from bnsite.jobs.queue import enqueue
from bnsite.language_models.models import Text
from bnsite.language_models.store import trained_model
from bnsite.recognition.models import KeptPass
from bnsite.upkeep.housekeeping import tidy_archive
from bnsite.workflows.derived import schedule
from tests.support.jobs import drain
from tests.support.searching import search

pytestmark = pytest.mark.django_db(transaction=True)


def vocabulary(collection):
    drain("train")
    model = trained_model(collection, "en")
    return set(model.words.vocabulary) if model else set()


@pytest.fixture
def binned(admin, journalist, transcribed):
    """A recording that was corrected, and then put in the bin."""
    recording = transcribed("Storm at sea.")
    journalist.post(
        f"/recordings/{recording.pk}/corrections/", {"start": 0, "end": 1, "text": "Squall"}
    )
    assert "squall" in vocabulary(recording.collection)
    admin.post(f"/bin/recordings/{recording.pk}/discard/")
    return recording


def test_binning_asks_first(admin, transcribed):
    recording = transcribed("Storm at sea.")

    assert "Remove Bulletin?" in admin.get(f"/bin/recordings/{recording.pk}/discard/").text


def test_a_binned_recording_is_gone_everywhere(binned, journalist, collection):
    assert journalist.get(binned.get_absolute_url()).status_code == 404
    assert search("squall").total == 0
    assert "squall" not in vocabulary(collection)


def test_a_restored_recording_is_back_everywhere(binned, admin, journalist, collection):
    admin.post(f"/bin/recordings/{binned.pk}/restore/")

    assert journalist.get(binned.get_absolute_url()).status_code == 200
    assert search("squall").total == 1
    assert "squall" in vocabulary(collection)


@pytest.fixture
def queued(collection):
    recording = collection.recordings.create(title="New", original="a.mp3")
    enqueue(Job.Kind.TRANSCRIBE, collection, recording)
    return recording.jobs.get()


def test_binning_cancels_a_recordings_job(admin, queued):
    admin.post(f"/bin/recordings/{queued.recording_id}/discard/")

    assert Job.objects.get().state == "cancelled"


@pytest.mark.parametrize("state", ["waiting", "cancelled", "failed"])
@pytest.mark.parametrize("way", ["recording", "ticked", "collection"])
def test_a_recordings_job_comes_back_from_the_bin_as_it_was(admin, collection, queued, way, state):
    Job.objects.update(state=state)
    thing = (
        f"collections/{collection.pk}"
        if way == "collection"
        else f"recordings/{queued.recording_id}"
    )

    if way == "ticked":
        admin.post(f"/collections/{collection.pk}/edit/", {"every": "on", "action": "remove-now"})
    else:
        admin.post(f"/bin/{thing}/discard/")
    admin.post(f"/bin/{thing}/restore/")

    assert Recording.objects.exists()
    assert Job.objects.get().state == state


def test_a_collection_comes_back_without_what_was_removed_before_it(admin, transcribed, collection):
    early, _ = transcribed("Old storm."), transcribed("New storm.")
    admin.post(f"/bin/recordings/{early.pk}/discard/")
    admin.post(f"/bin/collections/{collection.pk}/discard/")
    Collection.objects.create(name=collection.name)
    assert search("storm").total == 0

    admin.post(f"/bin/collections/{collection.pk}/restore/")

    (hit,) = search("storm").page()
    assert (hit.story.title, hit.story.recording.collection.name) == (
        "New storm",
        "Evening news (restored)",
    )


def test_after_thirty_days_nothing_of_it_is_left(admin, transcribed, collection, settings):
    recording = transcribed("Storm at sea.")
    KeptPass.objects.create(recording=recording, file=ContentFile("scores", "a.zip"), size=6)
    Text.objects.create(
        collection=collection, language="en", name="a", file=ContentFile("Squall.", "a.txt"), size=7
    )
    schedule(collection)
    assert vocabulary(collection) == {"squall"}
    admin.post(f"/bin/collections/{collection.pk}/discard/")

    def files_after(days):
        Collection.everything.update(removed=timezone.now() - timedelta(days))
        tidy_archive()
        return [
            p
            for root in (settings.MEDIA_ROOT, settings.UNPACKED_MODELS)
            for p in root.rglob("*")
            if p.is_file()
        ]

    assert files_after(29)
    assert files_after(31) == []
    assert not Recording.everything.exists()
