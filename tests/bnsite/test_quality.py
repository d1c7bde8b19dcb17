"""A collection's quality, and what each is said to cost."""

import io

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from django.utils.html import strip_tags

from bnsite.archive.models import Collection, Recording
from bnsite.jobs.models import Job
from bnsite.recognition.costs import HOUR, LATEST, costs_of, note_timing
from bnsite.recognition.fallbacks import ask_for_retry, models_in_use, set_quality
from bnsite.recognition.model_choice import choose_model
from bnsite.recognition.models import Timing
from bnsite.workflows.model_offers import accept_offer
from bnsite.workflows.rescore import enqueue_rescoring
from tests.support import media
from tests.support.hub import own_hub
from tests.support.jobs import drain
from transcription.recognisers import catalogue
from transcription.recognisers.base import sample_speech
from transcription.recognisers.quality import Quality

FAST, BEST = "news/fast", "news/best"
BASE, SMALL = "openai/whisper-base.en", "openai/whisper-small.en"


@pytest.fixture
def hub(tmp_path, monkeypatch):
    monkeypatch.setitem(catalogue.MODELS, "en", [FAST])
    monkeypatch.setitem(catalogue.BEST_MODELS, "en", [BEST])
    monkeypatch.setattr("bnsite.workflows.transcribe.analyser_for", lambda recording, attempt: None)
    with own_hub(tmp_path) as running:
        running.publish(FAST, "X")
        running.publish(BEST, "Z")
        yield running


@pytest.fixture
def save(admin, collection):
    def post(**fields):
        fields = {"name": "News", "language": "en"} | fields
        page = admin.post(f"/collections/{collection.pk}/settings/", fields)
        collection.refresh_from_db()
        return page

    return post


def run_import(path, collection, quality):
    out = io.StringIO()
    call_command("import", path, collection=collection.name, quality=quality, stdout=out)
    return out.getvalue()


@pytest.mark.slow
def test_an_import_is_transcribed_at_its_quality_and_timed_once(hub, collection, tmp_path):
    Collection.objects.update(system="greedy", segmenter="texttiling")
    choose_model(collection, "en")
    path = media.write(tmp_path / "a.wav", np.resize(sample_speech(), 31 * 16_000))

    said = run_import(path, collection, "best")
    drain(Job.Kind.TRANSCRIBE)
    enqueue_rescoring(collection)
    drain(Job.Kind.RESCORE)

    assert "best. Time: not measured here yet" in said
    assert Recording.objects.get().transcript.model == BEST
    assert Timing.objects.get().audio == pytest.approx(31, abs=0.1)
    assert "as measured here" in str(costs_of(Collection.objects.get())[-1])


def test_an_import_refuses_a_quality_that_would_be_overridden(collection, tmp_path):
    Collection.objects.update(model="own/model")

    with pytest.raises(CommandError, match="has its own model"):
        run_import(media.tone(tmp_path / "a.wav"), collection, "best")

    assert not Recording.objects.exists()


def test_a_job_that_began_before_a_change_of_quality_does_not_undo_it(hub, collection):
    set_quality(Collection.objects.get(), Quality.BEST)

    assert choose_model(collection, "en").model == FAST
    assert Collection.objects.get().chosen_models == {}


def test_a_quality_that_is_asked_for_leaves_the_collections_choice_alone(hub, collection):
    assert choose_model(collection, "en", Quality.BEST).model == BEST
    assert Collection.objects.get().chosen_models == {}


def test_a_former_default_is_kept_and_offered_each_better_model_in_turn(hub, collection):
    catalogue.MODELS["en"].insert(0, BEST)
    Collection.objects.update(chosen_models={"en": {"model": media.WHISPER, "passed_over": []}})

    def offer():
        ask_for_retry()
        drain(Job.Kind.MODELS)
        (used,) = models_in_use(Collection.objects.get())
        return used.model, used.offer

    hub.faults[BEST] = 503
    assert offer() == (media.WHISPER, FAST)
    accept_offer(collection, "en", again=False)
    hub.faults.clear()
    assert offer() == (FAST, BEST)


def test_only_a_change_of_quality_forgets_the_chosen_model(save, collection):
    Collection.objects.update(chosen_models={"en": {"model": FAST}})

    save(quality="fast")
    assert collection.chosen_models
    save(quality="balanced")
    assert collection.quality == "balanced"
    assert not collection.chosen_models


def test_another_model_is_one_more_choice(save, collection):
    assert "Name the model" in save(quality="other").text

    save(quality="fast", model="own/model")
    assert collection.model == "own/model"
    save(quality="other", model="own/model")
    assert collection.model == "own/model"
    save(quality="best", model="own/model")
    assert collection.model == ""
    assert collection.quality == "best"


def test_the_api_sets_a_quality_and_keeps_it(admin):
    def send(method, address, **fields):
        return method(f"/api/v1/collections/{address}", fields, "application/json")

    made = send(admin.post, "", name="News", quality="best").json()

    assert send(admin.patch, f"{made['id']}/", name="Old news").json()["quality"] == "best"
    assert send(admin.patch, f"{made['id']}/", quality="other").status_code == 400


def test_costs_are_measured_or_else_estimated_and_say_which(admin, collection):
    address = f"/collections/{collection.pk}/settings/"
    assert admin.get(address).text.count("not measured here yet") == 3

    note_timing(f"{BASE}@{'0' * 40}", HOUR, 120)

    page = strip_tags(admin.get(address).text)
    assert "Fast: 2 min for an hour of audio with whisper-base.en, as measured here" in page
    assert "Balanced: roughly 9 min for an hour of audio with whisper-small.en, estimated" in page


def test_nothing_is_estimated_from_a_model_of_unknown_ratio(collection):
    note_timing(catalogue.MODELS["en"][0], HOUR, 60)

    assert [cost.per_hour for cost in costs_of(collection)] == [60, None, None]


def test_a_cost_follows_the_latest_passes_but_not_one_slow_one(collection):
    for seconds in [900] * LATEST + [300] * LATEST + [9000]:
        note_timing(SMALL, HOUR, seconds)

    assert costs_of(collection)[1].per_hour == 300
    assert Timing.objects.count() == LATEST
