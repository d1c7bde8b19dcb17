"""Captions, references and glossaries as people have them, through the pages and the API."""

import io

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from bnsite.archive.models import Captions, Collection, Recording
from bnsite.evaluation.uploads import accept, draft_of
from bnsite.ingest.captions import on_recording_clock
from bnsite.jobs.models import Job
from tests.support import media
from tests.support.jobs import drain

TEN = "1\n10:00:00,500 --> 10:00:01,000\nAdiós, Cádiz.\n"


@pytest.fixture
def upload(admin, collection):
    def send(name, content):
        file = SimpleUploadedFile(name, content.encode("cp1252") if name[-3:] != "wav" else content)
        admin.post(f"/collections/{collection.pk}/upload/", {"uploads": [file]})
        return collection.uploads.latest("pk")

    return send


@pytest.fixture
def sound(tmp_path):
    return media.write(tmp_path / "a.wav", media.silence(3)).read_bytes()


def words():
    recording = Recording.objects.get()
    return on_recording_clock(recording.captions.script, recording).words()


@pytest.mark.parametrize("step", [1, -1], ids=["media first", "captions first"])
def test_a_ten_hour_clock_is_subtracted_whichever_file_comes_first(upload, sound, step):
    for name, content in [("a.wav", sound), ("a.srt", TEN)][::step]:
        upload(name, content)

    assert words()[0].start == 0.5


def test_captions_alone_are_as_long_as_their_programme(upload):
    assert upload("a.srt", TEN).recording.duration == 1


def test_captions_that_came_first_keep_their_times_in_a_long_recording(upload, sound):
    upload("a.srt", TEN)
    upload("a.wav", sound)
    Recording.objects.update(duration=11 * 3600)

    assert words()[0].start == 36_000.5


def test_captions_outside_their_recording_are_refused(upload, sound):
    upload("a.wav", sound)

    outcome = upload("a.srt", TEN.replace("10:", "02:"))

    assert "outside the recording's 0:00:03" in outcome.message
    assert not Captions.objects.exists()


def test_captions_alone_past_the_limit_are_refused(upload):
    outcome = upload("a.srt", TEN.replace("10:", "13:"))

    assert "past the limit of 12 hours" in outcome.message
    assert not Recording.objects.exists()


def test_a_recording_that_its_earlier_captions_do_not_fit_is_taken_and_says_so(upload, sound):
    upload("a.srt", TEN.replace("10:", "02:"))
    upload("a.wav", sound)
    Collection.objects.update(model=media.WHISPER)

    drain(Job.Kind.TRANSCRIBE)

    assert Recording.objects.get().words == []
    assert "outside the recording" in Recording.objects.get().flaw


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.smi", "<SAMI><SYNC Start=0><P Class=ESCC>Adiós.<P Class=ENCC>Bye, José.</SAMI>"),
        ("a.sub", "{0}{50}Bye,|José."),
    ],
)
def test_sami_and_microdvd_are_taken_as_captions(upload, sound, name, text):
    upload("a.wav", sound)
    upload(name, text)

    assert [word.text for word in words()] == ["Bye,", "José."]


def test_a_reference_is_put_on_its_recordings_clock(transcribed, collection, tmp_path):
    recording = transcribed("Adiós, Cádiz.", filename="a.mp3", title="a")
    (tmp_path / "a").write_text(TEN, "utf-16")

    accept(draft_of(collection, [("a.srt", tmp_path / "a")], "words", "evaluation"))

    assert recording.reference.script.utterances[0].start == 0.5


def glossary_workbook():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Name", "Role", "Sounds like"])
    book.active.append(["King, Jr.", "Pastor, Atlanta", "king junior"])
    book.save(file)
    return SimpleUploadedFile("a.xlsx", file.getvalue())


def test_the_page_adds_a_workbooks_names_to_a_pasted_table(admin, collection):
    pasted = "Checked\tName\nyes\tXi"

    admin.post(
        f"/collections/{collection.pk}/glossary/", {"glossary": pasted, "file": glossary_workbook()}
    )

    assert Collection.objects.get().glossary == 'Xi\n"King, Jr." = king junior'


def test_the_api_takes_a_glossary_file(admin, collection):
    body = encode_multipart(BOUNDARY, {"file": glossary_workbook()})

    response = admin.put(f"/api/v1/collections/{collection.pk}/glossary/", body, MULTIPART_CONTENT)

    assert response.json() == {"glossary": '"King, Jr." = king junior'}
