"""A collection's model: the revision that it keeps to, and the move from a fallback."""

from importlib import import_module

import pytest
from django.apps import apps
from django.core.files.base import ContentFile

from bnsite.archive.models import Collection, Recording
from bnsite.jobs.models import Job
from bnsite.jobs.queue import enqueue
from bnsite.language_models.models import Text, TrainedModel
from bnsite.language_models.store import trained_model
from bnsite.recognition.fallbacks import ask_for_retry
from bnsite.recognition.model_choice import choose_model
from bnsite.recognition.models import KeptPass
from bnsite.speakers import encoder
from bnsite.workflows.derived import schedule
from tests.support import media
from tests.support.hub import own_hub
from tests.support.jobs import drain
from transcription.errors import ModelError
from transcription.languages.base import bare_words
from transcription.recognisers import catalogue
from transcription.recognisers.base import sample_speech
from transcription.words import text_of

BEST, FALLBACK = "news/best", "news/fallback"
OFFER = "A better model for English loads now"


@pytest.fixture
def hub(tmp_path, monkeypatch):
    monkeypatch.setitem(catalogue.MODELS, "en", [BEST, FALLBACK])
    # This hub has no models of voices or sentences.
    monkeypatch.setattr("bnsite.workflows.transcribe.analyser_for", lambda recording, attempt: None)
    with own_hub(tmp_path) as running:
        running.commit = running.publish(BEST, "X")
        running.publish(FALLBACK, "Z")
        yield running


@pytest.fixture
def recording(collection, tmp_path):
    Collection.objects.update(system="greedy", segmenter="texttiling")
    sound = media.write(tmp_path / "a.wav", sample_speech()).read_bytes()
    made = Recording.objects.create(
        collection=collection, original=ContentFile(sound, "a.wav"), media_type="audio/wav"
    )
    enqueue(Job.Kind.TRANSCRIBE, collection, made)
    return made


@pytest.fixture
def on_fallback(hub, recording):
    hub.faults[BEST] = 503
    work()


@pytest.fixture
def offered(on_fallback, hub):
    hub.faults.clear()
    ask_for_retry()
    work()


@pytest.fixture
def answer(admin, collection):
    def post(action):
        fields = {"language": "en", "action": action}
        page = admin.post(f"/collections/{collection.pk}/model-offer/", fields, follow=True).text
        work()
        return page

    return post


def work():
    kinds = Job.Kind.TRANSCRIBE, Job.Kind.RESCORE, Job.Kind.MODELS
    drain(*kinds)
    assert not list(Job.objects.filter(state=Job.State.FAILED).values_list("error"))


def transcript():
    return Recording.objects.get().transcript


@pytest.mark.parametrize("named", ["", BEST])
def test_a_collection_keeps_its_revision_on_a_new_worker(hub, recording, admin, collection, named):
    Collection.objects.update(model=named)
    work()
    hub.publish(BEST, "Q")
    hub.empty_caches()
    KeptPass.objects.all().delete()

    admin.post(f"/collections/{collection.pk}/rescore/")
    work()

    assert set(bare_words(text_of(Recording.objects.get().words))) == {"x"}
    assert transcript().model == BEST
    assert transcript().settings["revision"] == hub.commit
    assert hub.commit in admin.get(collection.get_absolute_url()).text


def test_a_revision_that_is_gone_fails_until_an_admin_chooses_again(hub, admin, collection):
    choose_model(collection, "en")
    newest = hub.publish(BEST, "Q")
    del hub.models[BEST][hub.commit]
    hub.empty_caches()
    with pytest.raises(ModelError, match="its settings can choose again"):
        choose_model(collection, "en")

    fields = {"name": "News", "language": "en", "choose_again": "on"}
    admin.post(f"/collections/{collection.pk}/settings/", fields)

    assert choose_model(Collection.objects.get(), "en").revision == newest


def test_the_archive_keeps_its_speaker_models_revision(db, monkeypatch):
    class Encoder:
        def __init__(self, name):
            self.name, self.revision = name.split("@")

    monkeypatch.setattr(encoder, "load_speaker_encoder", Encoder)
    monkeypatch.setattr(encoder, "speaker_encoder", lambda: Encoder("voices@first"))
    encoder.choose_speaker_encoder()
    monkeypatch.setattr(encoder, "speaker_encoder", lambda: Encoder("voices@second"))

    assert encoder.choose_speaker_encoder().revision == "first"


def test_nothing_is_offered_while_the_fault_lasts(on_fallback, admin, collection):
    for _ in range(2):
        ask_for_retry()
        work()

    page = admin.get(collection.get_absolute_url()).text
    assert "the hub answered 503" in page
    assert OFFER not in page
    assert Job.objects.filter(kind=Job.Kind.MODELS).count() == 1


def test_an_admin_can_try_the_first_choice_at_once(on_fallback, hub, answer, admin, collection):
    hub.faults.clear()

    answer("try")

    assert OFFER in admin.get(collection.get_absolute_url()).text


def test_only_admins_are_told_and_nothing_moves_unasked(offered, admin, journalist, collection):
    assert OFFER in admin.get("/jobs/").text
    assert admin.get("/api/v1/jobs/overview/").json()["attention"]["model_offers"] == [
        collection.pk
    ]
    assert OFFER not in journalist.get(collection.get_absolute_url()).text
    assert choose_model(Collection.objects.get(), "en").model == FALLBACK


def test_moving_transcribes_again_and_corrections_stay(offered, recording, admin, answer):
    words = Recording.objects.get().words
    correction = {"start": words[0].start, "end": words[-1].end, "text": "Okonsky"}
    admin.post(f"/recordings/{recording.pk}/corrections/", correction)

    page = answer("move-and-transcribe")

    assert "Transcribing 1 recording again" in page
    assert OFFER not in page
    assert transcript().model == BEST
    assert text_of(Recording.objects.get().words) == "Okonsky"


def test_moving_can_leave_the_transcripts_as_they_are(offered, answer):
    answer("move")

    assert transcript().model == FALLBACK
    assert choose_model(Collection.objects.get(), "en").model == BEST


def test_an_offer_that_was_declined_needs_no_attention_but_stands(offered, admin, answer):
    assert "Move to it" in answer("stay")
    assert OFFER not in admin.get("/jobs/").text

    answer("move")
    assert choose_model(Collection.objects.get(), "en").model == BEST


def test_the_api_shows_the_offer_and_takes_it_once(offered, admin, collection):
    address = f"/api/v1/collections/{collection.pk}"
    asked = {"language": "en", "action": "move-and-transcribe"}

    (used,) = admin.get(f"{address}/models/").json()
    first, second = (
        admin.post(f"{address}/model-offer/", asked, "application/json") for _ in range(2)
    )

    assert used["offer"] == BEST
    assert first.json() == {"count": 1}
    assert second.status_code == 400


def test_a_former_default_keeps_working_and_is_offered_the_first_choice(hub, admin, collection):
    former = "nvidia/parakeet-ctc-0.6b"
    hub.publish(former, "Q")
    Collection.objects.update(chosen_models={"en": {"model": former, "passed_over": []}})

    ask_for_retry()
    work()

    page = admin.get(collection.get_absolute_url()).text
    assert choose_model(Collection.objects.get(), "en").model == former
    assert "Licence: CC-BY-4.0" in page
    assert OFFER in page


def test_a_stored_spanish_model_is_trained_again_after_the_upgrade(collection):
    text = ContentFile("Buenas noches. ¿Qué pasó?".encode(), "a.txt")
    Text.objects.create(collection=collection, language="es", name="a.txt", file=text, size=1)
    schedule(collection)
    drain(Job.Kind.TRAIN)
    before = TrainedModel.objects.get().file.name

    import_module("bnsite.jobs.migrations.0008_retrain_spanish").retrain(apps, None)
    drain(Job.Kind.TRAIN)

    assert TrainedModel.objects.get().file.name != before
    assert "¿Qué" in trained_model(collection, "es").corpus.forms
