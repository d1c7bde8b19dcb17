"""What became of each upload is shown, and nothing of one that was given up stays."""

import json
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from bnsite.archive.models import Recording
from bnsite.ingest.models import Slice, Upload
from bnsite.ingest.unfinished import end_abandoned_uploads
from bnsite.jobs import queue
from bnsite.jobs.models import Job
from tests.support.forms import presses_in
from tests.support.jobs import drain
from tests.support.searching import search
from tests.support.uploads import post_files

STORY = json.dumps({"id": "a", "text": "Puffins are nesting."})


def refuse(collection, count):
    for n in range(count):
        collection.uploads.create(name=f"bad {n}.mp3", size=1, state="refused", message="No sound.")


def press(admin, page, label):
    found = next(one for one in presses_in(page) if one.label.startswith(label))
    return admin.post(found.action, found.fields)


@pytest.fixture
def send(admin, collection):
    def slices(content, size, name="a.jsonl"):
        about = {"collection": collection.pk, "name": name, "size": size}
        upload = admin.post("/api/v1/uploads/", about).json()
        admin.put(f"/api/v1/uploads/{upload['id']}/slice/?offset=0", content)
        return Upload.objects.get(pk=upload["id"])

    return slices


def test_every_refusal_is_shown_and_only_those_shown_are_dismissed(admin, collection):
    refuse(collection, 14)
    page = admin.get(collection.get_absolute_url())
    refuse(collection, 1)

    press(admin, page, "Dismiss")

    assert page.text.count("No sound.") == 14
    assert Upload.objects.filter(is_dismissed=False).count() == 1


def test_the_jobs_page_dismisses_a_page_of_refusals_at_a_time(admin, collection):
    refuse(collection, 23)

    press(admin, admin.get("/jobs/"), "Dismiss these 20, and show the next")

    assert admin.get("/jobs/").text.count("No sound.") == 3


def test_a_half_sent_upload_is_shown_until_it_is_discarded(send, admin, journalist, collection):
    upload = send(b"12345", 9)
    Upload.objects.update(changed=timezone.now() - timedelta(minutes=2))

    for page in (collection.get_absolute_url(), "/jobs/"):
        assert "5\xa0bytes of 9\xa0bytes has come" in admin.get(page).text
    assert "a.jsonl" not in journalist.get(collection.get_absolute_url()).text

    question = press(admin, admin.get(collection.get_absolute_url()), "Discard")
    assert press(admin, question, "Yes")["Location"] == collection.get_absolute_url()
    assert "a.jsonl" not in admin.get(collection.get_absolute_url()).text
    assert admin.put(f"/api/v1/uploads/{upload.pk}/slice/?offset=0", b"1").status_code == 409
    assert not Slice.objects.exists()


def test_a_cancelled_upload_is_shown_and_can_be_taken_after_all(send, admin, collection):
    send(STORY, len(STORY))
    queue.cancel(Job.objects.all())

    assert "its intake was cancelled" in admin.get("/jobs/").text
    press(admin, admin.get(collection.get_absolute_url()), "Try again")
    drain(Job.Kind.UNPACK)

    assert search("puffins").total == 1
    assert Upload.objects.get().message == "Stories: 1 added."


def test_an_upload_that_a_job_has_in_hand_is_not_discarded(send, admin):
    upload = send(STORY, len(STORY))

    assert admin.delete(f"/api/v1/uploads/{upload.pk}/").status_code == 400
    end_abandoned_uploads(timezone.now())
    assert Slice.objects.exists()


@pytest.mark.parametrize("size", [5, 9], ids=["cancelled", "half sent"])
def test_the_slices_of_an_abandoned_upload_are_deleted(
    send, admin, size, django_capture_on_commit_callbacks
):
    file = send(b"12345", size).slices.get().file
    queue.cancel(Job.objects.all())
    end_abandoned_uploads(timezone.now() - timedelta(days=1))
    assert Slice.objects.exists()

    with django_capture_on_commit_callbacks(execute=True):
        end_abandoned_uploads(timezone.now())

    assert not file.storage.exists(file.name)
    assert "It was never finished" in admin.get("/jobs/").text


def test_a_waiting_script_that_is_discarded_leaves_no_words(admin, collection):
    post_files(admin, collection, ("evening.txt", "Good evening."))

    admin.delete(f"/api/v1/uploads/{Upload.objects.get(state='waiting').pk}/")

    assert Upload.objects.get().script is None


def test_stories_are_taken_on_the_page_and_replace_none(admin, collection):
    post_files(admin, collection, ("a.jsonl", STORY))
    assert Job.objects.filter(kind=Job.Kind.EMBED).exists()

    post_files(admin, collection, ("b.jsonl", STORY.replace("Puffins", "Gannets")))

    assert search("puffins").total == 1
    assert Upload.objects.first().message.startswith("Line 1 of b.jsonl changes “a”")


def test_stories_leave_the_disks_reserve_alone(collection, tmp_path, settings):
    (tmp_path / "a.jsonl").write_text(STORY)
    settings.DISK_RESERVE = 10**18

    with pytest.raises(CommandError, match="disk is full"):
        call_command("import", str(tmp_path / "a.jsonl"), "--collection", collection.name)

    assert not Recording.objects.exists()
