"""From an upload to stories, with a real model. The worker's loop runs in this process."""

import os
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from bnsite.archive.models import Collection, Recording
from bnsite.evaluation.models import Draft
from bnsite.evaluation.uploads import accept
from bnsite.jobs.models import Job
from bnsite.recognition.models import KeptPass
from tests.support import media
from tests.support.jobs import drain
from tests.support.media import MATERIAL, WHISPER
from tests.support.searching import search
from transcription.recognisers import catalogue
from transcription.recognisers.whisper.recogniser import WhisperRecogniser
from transcription.words import text_of

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def _first_choice_is_missing(monkeypatch):
    monkeypatch.setitem(catalogue.MODELS, "en", ["missing.nemo", WHISPER])


@pytest.fixture
def post(admin, collection):
    """Post files to one of the collection's pages, let the worker finish, and return the page."""

    def send(page, *files, **fields):
        uploads = [
            SimpleUploadedFile(
                *(file if isinstance(file, tuple) else (file.name, file.read_bytes()))
            )
            for file in files
        ]
        address = f"/collections/{collection.pk}/{page}/"
        response = admin.post(address, {"uploads": uploads} | fields)
        drain(Job.Kind.TRAIN, Job.Kind.TRANSCRIBE, Job.Kind.RESCORE)
        return (admin.get(response.url) if response.status_code == 302 else response).text

    return send


@pytest.fixture
def opening(tmp_path):
    return media.write(tmp_path / "opening.ts", media.audio("monday-morning")[:400_000], "mp2")


@pytest.fixture
def short(tmp_path):
    return media.write(tmp_path / "short.ts", media.audio("monday-morning")[:128_000], "mp2")


def test_a_bulletin_becomes_searchable_stories_and_a_bad_file_does_not_stop_it(post):
    page = post("upload", ("notes.mp3", b"minutes " * 99), MATERIAL / "monday-evening.opus")

    assert "notes.mp3: The file is not audio or video" in page
    assert "3 stories" in page
    assert "Passed over: The model missing.nemo does not exist." in page
    assert "measles" in search("vaccine").page()[0].story.title
    assert Recording.objects.get().transcript.settings["generic"]["builtin"]


def test_what_a_browser_cannot_play_gets_a_copy_on_the_same_clock(post, short):
    post("upload", short)

    recording = Recording.objects.get()
    copy = media.samples_of(Path(recording.playable_copy.path))
    assert recording.media_type == "audio/webm"
    assert len(copy) == pytest.approx(len(media.samples_of(short)), abs=800)
    assert recording.original.read() == short.read_bytes()


@pytest.mark.slow
def test_a_collection_keeps_its_first_model_until_an_admin_changes_it(post, short, monkeypatch):
    post("upload", short)
    monkeypatch.setitem(catalogue.MODELS, "en", [media.WAV2VEC2])

    post("rescore")
    assert Recording.objects.get().transcript.model == WHISPER

    post("settings", name="Evening news", language="en", choose_again="on")
    post("rescore")
    assert Recording.objects.get().transcript.model == media.WAV2VEC2


def test_a_failure_is_explained_and_can_be_tried_again(post, admin, short):
    Collection.objects.update(model="/no/such/model")

    assert "Failed. The model /no/such/model does not exist." in post("upload", short)

    Collection.objects.update(model="")
    admin.post(f"/jobs/{Job.objects.first().pk}/", {"action": "retry"})
    drain(Job.Kind.TRANSCRIBE)
    assert search("strike").total


def test_rescoring_applies_new_text_without_the_acoustic_model(post, opening, monkeypatch):
    post("upload", opening)
    assert "Okonsky" not in text_of(Recording.objects.get().words)
    monkeypatch.delattr(WhisperRecogniser, "_encode")

    page = post("texts", MATERIAL / "articles.jsonl", language="en")
    post("glossary", glossary="Marta Okonsky")
    post("rescore")

    assert "Tarrowick" in page
    assert "Mixture weight" in page
    assert search("Okonsky").total == 1
    assert Recording.objects.get().transcript.system == "trigram-oov"


@pytest.mark.slow
def test_a_correction_elsewhere_spells_a_name_with_no_glossary(post, opening, transcribed, admin):
    other = transcribed("The ferry union leader, Maderakonsky, says the strike over pay goes on.")
    admin.post(
        f"/recordings/{other.pk}/corrections/", {"start": 4, "end": 4.9, "text": "Marta Okonsky,"}
    )
    drain(Job.Kind.GATHER)

    post("upload", opening)

    recording = Recording.objects.latest("pk")
    assert "Marta Okonsky" in text_of(recording.words)
    assert list(recording.transcript.settings["names"]) == ["Marta Okonsky"]


@pytest.mark.slow
def test_kept_passes_stay_within_their_budget(post, short, settings):
    post("upload", ("2024-03-03.ts", short.read_bytes()))
    first = KeptPass.objects.get()
    settings.KEPT_PASSES_BUDGET = first.size * 1.5

    post("upload", ("2024-03-04.ts", short.read_bytes()))

    assert KeptPass.objects.get() != first
    assert not Path(first.file.path).exists()


def test_generic_text_serves_every_collection(post, admin, short):
    upload = SimpleUploadedFile("a.jsonl", (MATERIAL / "articles.jsonl").read_bytes())
    admin.post("/texts/", {"uploads": [upload], "language": "en"})

    post("upload", short)

    assert Recording.objects.get().transcript.settings["generic"]["articles"] == 9


@pytest.mark.slow
def test_weights_are_fitted_on_one_reference_and_checked_on_another(post, admin, collection):
    names = ["monday-morning", "tuesday-evening"]
    Collection.objects.update(glossary="Velmora")
    post("upload", *(MATERIAL / f"{name}.opus" for name in names))

    post(
        "references",
        *((f"{n.upper()}.TXT", media.script(n).encode()) for n in names),
        purpose="tuning",
    )
    accept(Draft.objects.get())
    drain()
    page = admin.get(f"/collections/{collection.pk}/references/").text

    tuning = collection.tunings.get()
    assert "WER with fitted weights" in page
    assert 0 < tuning.before < 0.15
    assert {*tuning.fitted_on, *tuning.checked_on} == {r.pk for r in Recording.objects.all()}
    assert not set(tuning.fitted_on) & set(tuning.checked_on)


def test_removing_a_recording_takes_its_files_and_stories(post, admin, short, settings):
    post("upload", short)
    post("references", ("short.txt", b"Good morning."))
    accept(Draft.objects.get())

    assert search("strike").total

    for step in ("discard", "purge"):
        admin.post(f"/bin/recordings/{Recording.everything.get().pk}/{step}/")

    assert search("strike").total == 0
    assert not [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]


@pytest.mark.slow
def test_a_kept_pass_that_is_cut_short_is_made_again(post, short):
    post("upload", short)
    words, damaged = Recording.objects.get().words, KeptPass.objects.get()
    os.truncate(damaged.file.path, damaged.size // 2)

    post("rescore")

    assert Job.objects.get(kind=Job.Kind.RESCORE).state == Job.State.DONE
    assert Recording.objects.get().words == words
    assert KeptPass.objects.get().file.size == damaged.size
