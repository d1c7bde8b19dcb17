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


def test_a_removed_recording_is_gone_everywhere_until_it_is_brought_back(
    admin, journalist, transcribed, collection
):
    recording = transcribed("Storm at sea.")
    journalist.post(
        f"/recordings/{recording.pk}/corrections/", {"start": 0, "end": 1, "text": "Squall"}
    )
    enqueue(Job.Kind.RESCORE, collection, recording)
    address = f"/bin/recordings/{recording.pk}"

    def state():
        page = journalist.get(recording.get_absolute_url()).status_code
        return (
            page,
            search("squall").total,
            "squall" in vocabulary(collection),
            recording.jobs.get().state,
        )

    assert "Remove Bulletin?" in admin.get(f"{address}/discard/").text
    assert state() == (200, 1, True, "waiting")
    admin.post(f"{address}/discard/")
    assert state() == (404, 0, False, "cancelled")
    admin.post(f"{address}/restore/")
    assert state() == (200, 1, True, "waiting")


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
