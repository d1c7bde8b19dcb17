"""What "Delete now" takes, what it must leave, and what the doctor says of the rest."""

import os
from datetime import timedelta
from io import StringIO
from pathlib import Path

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.utils import timezone

from bnsite.archive.models import Collection, Recording, Repeat
from bnsite.core import loose_files, scratch
from bnsite.core.models import LooseFile
from bnsite.core.storage import FolderStorage, stored_name
from bnsite.jobs.models import Job
from bnsite.language_models import training
from bnsite.language_models.models import Text, TrainedModel
from bnsite.language_models.store import trained_model
from bnsite.upkeep import checks, wiping
from bnsite.upkeep.orphans import find_orphans
from bnsite.workflows import bin
from bnsite.workflows.derived import schedule
from bnsite.workflows.recordings import edit_recordings
from tests.support.jobs import drain
from tests.support.services import on_sqlite_only

pytestmark = pytest.mark.django_db(transaction=True)


def delete_now(thing):
    bin.discard(thing)
    bin.purge([thing])


def add_text(collection, words):
    file = ContentFile(words, "a.txt")
    text = Text.objects.create(collection=collection, language="en", name="a", file=file, size=9)
    schedule(collection)
    return text


def vocabulary(collection):
    model = trained_model(collection, "en")
    return set(model.words.vocabulary) if model else set()


def test_delete_now_asks_first_and_says_that_it_is_for_good(admin, transcribed):
    bin.discard(recording := transcribed("Storm at sea."))

    page = admin.get(f"/bin/recordings/{recording.pk}/purge/").text

    assert "Delete Bulletin for good?" in page
    assert "This cannot be undone." in page
    assert Recording.everything.exists()


@pytest.mark.parametrize("has_sources", [True, False])
def test_a_model_goes_with_a_text_that_it_learnt_and_is_trained_again(collection, has_sources):
    doomed, _ = add_text(collection, "Zanzibar."), add_text(collection, "Squall.")
    drain("train")
    if not has_sources:
        TrainedModel.objects.update(learnt_from=None)

    delete_now(doomed)

    assert vocabulary(collection) == set()
    drain("train")
    assert vocabulary(collection) == {"squall"}


def test_a_model_that_was_trained_again_since_the_binning_stays(collection):
    doomed, _ = add_text(collection, "Zanzibar."), add_text(collection, "Squall.")
    bin.discard(doomed)
    drain("train")

    bin.purge([doomed])

    assert vocabulary(collection) == {"squall"}


def test_the_model_of_a_collection_that_a_recording_has_left_goes_too(
    journalist, transcribed, collection
):
    recording = transcribed("Storm at sea.")
    typed = {"start": 0, "end": 1, "text": "Zanzibar"}
    journalist.post(f"/recordings/{recording.pk}/corrections/", typed)
    drain("train")
    assert "zanzibar" in vocabulary(collection)
    edit_recordings(Recording.objects.all(), {}, Collection.objects.create(name="Other"))

    delete_now(Recording.objects.get())

    assert vocabulary(collection) == set()


def test_a_job_that_has_read_a_deleted_text_saves_nothing(collection, monkeypatch):
    doomed, _ = add_text(collection, "Zanzibar."), add_text(collection, "Squall.")
    train_on, stored = training.train_on, training.store_model
    seen = []

    def train_and_delete(*arguments):
        train_on(*arguments)
        if Text.objects.filter(pk=doomed.pk).exists():
            delete_now(doomed)

    monkeypatch.setattr(training, "train_on", train_and_delete)
    monkeypatch.setattr(
        training,
        "store_model",
        lambda *given: stored(*given) or seen.append(vocabulary(collection)),
    )
    drain("train")

    assert seen == [{"squall"}]
    assert len(list(Path(default_storage.path("trainedmodel")).rglob("*.tar"))) == 1


@pytest.mark.parametrize("size", [0, 1536, 5000])
def test_a_stored_model_that_is_cut_short_is_trained_again(collection, size):
    add_text(collection, "Squall.")
    drain("train")
    os.truncate(TrainedModel.objects.get().file.path, size)

    assert vocabulary(collection) == set()
    schedule(collection)
    drain("train")

    assert vocabulary(collection) == {"squall"}
    assert not Job.objects.filter(state=Job.State.FAILED).exists()


def test_an_original_and_a_repeat_stay_until_their_last_airing_goes(transcribed, collection):
    first = transcribed("Storm at sea.")
    second = collection.recordings.create(title="Again", original=first.original.name)
    repeat = collection.repeats.create(peaks=b"", length=1)
    for recording in (first, second):
        repeat.spots.create(recording=recording, start=0, end=1)

    delete_now(first)
    assert default_storage.exists(second.original.name)
    assert Repeat.objects.exists()

    delete_now(second)
    assert not default_storage.exists(second.original.name)
    assert not Repeat.objects.exists()


def test_a_file_that_cannot_be_deleted_is_told_of_and_tried_again(admin, transcribed, monkeypatch):
    recording = transcribed("Storm at sea.")
    with monkeypatch.context() as broken:
        broken.setattr(FolderStorage, "delete", lambda *_: Path().unlink())
        delete_now(recording)

    assert "Stored files are still to be deleted: 1." in admin.get("/bin/").text
    with pytest.raises(checks.FaultError):
        checks.deletions()
    LooseFile.objects.filter(process="").update(due=timezone.now())
    loose_files.delete_loose_files()
    assert not default_storage.exists(recording.original.name)


def test_a_file_without_a_row_is_deleted_only_once_it_cannot_get_one(transcribed):
    kept = transcribed("Storm at sea.").original.name
    name = default_storage.save(stored_name(Recording(), "a.mp3"), ContentFile(b"sound"))

    loose_files.delete_loose_files()
    assert default_storage.exists(name)
    assert find_orphans() == []

    LooseFile.objects.update(due=timezone.now() - timedelta(seconds=1))
    loose_files.delete_loose_files()
    assert not default_storage.exists(name)
    assert default_storage.exists(kept)


def test_a_living_process_keeps_its_scratch_folder(tmp_path):
    own = scratch.claim_scratch_folder(tmp_path)
    (dead := tmp_path / f"{scratch.PREFIX}dead").mkdir()

    assert list(scratch.abandoned_folders(tmp_path)) == [dead]
    assert own.exists()
    assert not dead.exists()


def test_the_doctor_sees_orphans_and_deletes_them_only_when_told(transcribed):
    kept = transcribed("Storm at sea.").original.name
    orphan = default_storage.save("recording/ab/left.mp3", ContentFile(b"sound"))
    foreign = default_storage.save("notes/ours.txt", ContentFile(b"not the site's"))
    for wipe in wiping.wipers():
        wipe()

    with pytest.raises(CommandError, match="Orphaned files"):
        call_command("doctor", stdout=(said := StringIO()))
    assert orphan in said.getvalue()

    call_command("doctor", "--delete-orphans", stdout=StringIO())
    assert not default_storage.exists(orphan)
    assert default_storage.exists(kept)
    assert default_storage.exists(foreign)


@on_sqlite_only
def test_a_large_database_is_compacted_only_when_the_site_starts(transcribed, monkeypatch):
    monkeypatch.setattr(wiping, "LARGEST_COMPACTED_IN_USE", 0)
    delete_now(transcribed("Storm at sea."))

    wiping.wipe_database()
    assert "when the site next starts" in checks.deletions()

    wiping.wipe_database(is_in_use=False)
    assert checks.deletions() == "nothing is left to wipe"


def test_recordings_go_when_their_time_is_up_and_no_sooner(transcribed, monkeypatch):
    monkeypatch.setattr(bin, "AT_ONCE", 2)
    for days in (29, 31, 31, 31):
        removed = timezone.now() - timedelta(days)
        recording = transcribed("Storm at sea.", title=f"{days} days")
        Recording.objects.filter(pk=recording.pk).update(removed=removed)

    bin.purge_expired()

    assert [one.title for one in Recording.everything.all()] == ["29 days"]
    assert len(list(Path(default_storage.path("recording")).rglob("*.mp3"))) == 1
