"""Derived data follows each change, whatever else happens meanwhile."""

from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from bnsite.archive.models import Collection, Derivation, Recording, Repeat
from bnsite.jobs import queue
from bnsite.jobs.attempt import Attempt, OutrankedError
from bnsite.jobs.models import Job
from bnsite.language_models.models import TrainedModel
from bnsite.recognition.transcribers import knowledge_for, transcriber_for
from bnsite.search import tasks as search_tasks
from bnsite.search.models import Embedding
from bnsite.workflows import derived
from bnsite.workflows.bin import discard, restore
from bnsite.workflows.recordings import edit_recordings
from bnsite.workflows.repeats import label_repeat
from bnsite.workflows.train import train
from tests.support.airings import give_sound
from tests.support.jobs import drain
from tests.support.media import WHISPER
from tests.support.searching import search
from transcription.errors import ModelError
from transcription.recognisers.catalogue import choose_recogniser

INTERVIEW = "The minister Martha Oconski spoke in Paris today."
WITH_ADVERT = (
    "The ferry strike closed the port again today. Buy sparkling soap at your shop. "
    "A bright comet will cross the sky tonight."
)


@pytest.fixture
def correct(journalist):
    """Replace a recording's nth word."""

    def post(recording, n, text):
        fields = {"start": n, "end": n + 0.9, "text": text}
        assert (
            journalist.post(f"/api/v1/recordings/{recording.pk}/corrections/", fields).status_code
            < 300
        )

    return post


@pytest.fixture
def embedded(monkeypatch):
    """The text of each story that is embedded from now on."""
    texts, embed = [], search_tasks.embed_stories

    def watched(stories, family):
        texts.extend(" ".join(words) for words in stories)
        return embed(stories, family)

    monkeypatch.setattr(search_tasks, "embed_stories", watched)
    return texts


def waiting(kind):
    return queue.waiting().filter(kind=kind)


def test_a_corrected_name_is_among_the_storys_people(transcribed, correct):
    recording = transcribed(INTERVIEW)
    drain()

    correct(recording, 3, "Okonsky")
    drain()

    assert recording.stories.get().names["people"] == ["Martha Okonsky"]
    assert search("name:okonsky").total == 1
    assert search("name:oconski").total == 0


def test_the_other_names_stand_while_a_correction_waits_for_its_job(transcribed, correct):
    recording = transcribed(INTERVIEW)
    drain()

    correct(recording, 3, "Okonsky")

    assert recording.stories.get().names == {"places": ["Paris"]}


def test_a_story_that_is_corrected_while_it_is_embedded_gets_the_new_vector(
    transcribed, correct, monkeypatch
):
    recording = transcribed("Puffins nest here.")
    embed = search_tasks.embed_stories

    def interrupted(stories, family):
        monkeypatch.undo()
        correct(recording, 0, "Bankers")
        return embed(stories, family)

    monkeypatch.setattr(search_tasks, "embed_stories", interrupted)
    drain(Job.Kind.EMBED)
    twin = transcribed("Bankers nest here.")
    drain(Job.Kind.EMBED)

    own, other = (Embedding.objects.get(story__recording=one) for one in (recording, twin))
    assert bytes(own.vector) == bytes(other.vector)


def test_only_the_corrected_story_is_embedded_again(transcribed, correct, embedded):
    recording = transcribed("Puffins nest here.", "Ferries sail there.")
    drain()
    embedded.clear()

    correct(recording, 3, "Yachts")
    drain()

    assert embedded == ["Yachts sail there."]


def test_a_recording_that_is_moved_before_its_jobs_gets_names_and_a_topic(transcribed):
    recording = transcribed(INTERVIEW)

    edit_recordings(Recording.objects.all(), {}, Collection.objects.create(name="Other"))
    drain()

    assert recording.stories.get().names["people"] == ["Martha Oconski"]
    assert recording.stories.get().topic is not None


def test_a_move_embeds_nothing_again(transcribed, embedded):
    transcribed(INTERVIEW)
    drain()
    embedded.clear()

    edit_recordings(Recording.objects.all(), {}, Collection.objects.create(name="Other"))
    drain()

    assert embedded == []


@pytest.mark.parametrize(
    ("before", "meanwhile", "hits"), [("rerun", "advert", 0), ("advert", "rerun", 2)]
)
@pytest.mark.slow
def test_a_recording_follows_what_was_said_of_an_advert_while_it_was_in_the_bin(
    transcribed, before, meanwhile, hits
):
    binned, _ = (
        give_sound(transcribed(WITH_ADVERT), b) for b in ("monday-morning", "monday-evening")
    )
    drain()
    label_repeat(Repeat.objects.get(), before)
    drain()

    discard(binned)
    label_repeat(Repeat.objects.get(), meanwhile)
    drain()
    restore(Recording.everything.get(pk=binned.pk))
    drain()

    assert search("soap").total == hits


def test_a_run_of_corrections_costs_one_job_of_each_kind(transcribed, correct):
    recording = transcribed(INTERVIEW)
    drain()

    for n, text in enumerate(["A", "senator", "Marta"]):
        correct(recording, n, text)

    assert sorted(queue.waiting().values_list("kind", flat=True)) == [
        "embed",
        "estimate",
        "gather",
        "name",
        "train",
    ]


def test_the_jobs_that_follow_a_correction_wait_for_a_pause(transcribed, correct, monkeypatch):
    monkeypatch.setattr(derived, "PAUSE", timedelta(minutes=1))
    recording = transcribed(INTERVIEW)
    drain()

    correct(recording, 3, "Okonsky")

    assert queue.claim() is None


def test_a_correction_never_interrupts_a_transcription(transcribed, correct, collection):
    recording, other = transcribed(INTERVIEW), transcribed("Puffins nest.")
    drain()
    queue.enqueue(Job.Kind.TRANSCRIBE, collection, other, Job.Priority.BACKFILL)
    attempt = Attempt(queue.claim())

    correct(recording, 3, "Okonsky")
    queue.waiting().update(not_before=timezone.now())
    attempt.make_way()

    assert queue.running().get() == attempt.job


def test_training_on_corrections_makes_way_for_a_new_recording(transcribed, correct, collection):
    recording = transcribed(INTERVIEW)
    correct(recording, 3, "Okonsky")
    queue.hasten(waiting("train"))
    attempt = Attempt(queue.claim(waiting("train")))
    queue.enqueue(Job.Kind.TRANSCRIBE, collection, recording)

    with pytest.raises(OutrankedError):
        train(attempt)

    assert not TrainedModel.objects.exists()


def test_uploaded_text_is_learnt_at_once_though_corrections_wait(
    transcribed, correct, admin, collection
):
    correct(transcribed(INTERVIEW), 3, "Okonsky")
    upload = SimpleUploadedFile("a.txt", b"Squalls at sea.")

    admin.post(f"/collections/{collection.pk}/texts/", {"uploads": [upload], "language": "en"})

    assert queue.claim(waiting("train"))


def test_rescoring_first_learns_the_latest_corrections(transcribed, correct, admin, collection):
    correct(transcribed(INTERVIEW), 3, "Okonsky")

    admin.post(f"/collections/{collection.pk}/rescore/")

    assert queue.claim(Job.objects.filter(kind__in=["train", "rescore"])).kind == "train"


def test_a_correction_leaves_a_greedy_default_alone(transcribed, correct, collection, monkeypatch):
    choice = choose_recogniser("en", WHISPER)
    monkeypatch.setattr(choice.recogniser, "weights", choice.recogniser.weights_for("es"))
    correct(transcribed(INTERVIEW), 3, "Okonsky")
    drain(Job.Kind.TRAIN)

    transcriber = transcriber_for(collection, "en", choice)

    assert transcriber.knowledge.domain
    assert transcriber.system == "greedy"


def test_weights_from_before_the_prior_keep_their_meaning(collection):
    choice = choose_recogniser("en", WHISPER)
    fitted = {"fitted_on": [], "checked_on": [], "before": 0.2, "after": 0.1}
    old = {"word_model": 0.47, "word_bonus": 2.15}
    collection.tunings.create(language="en", model=choice.model, weights=old, **fitted)

    weights = knowledge_for(collection, "en", choice).weights

    assert weights.word_model == 0.47
    assert weights.prior == 0


def test_a_sweep_finds_what_no_job_was_queued_for(transcribed):
    recording = transcribed(INTERVIEW)
    Job.objects.all().delete()

    derived.sweep()
    drain()

    assert recording.stories.get().names
    assert Derivation.objects.count() == 5


def test_a_sweep_finds_a_recording_that_has_no_job(collection):
    recording = collection.recordings.create(title="Lost", original="a.mp3")

    derived.sweep()

    assert waiting("transcribe").get().recording == recording


def test_a_sweep_of_a_settled_archive_queues_nothing(transcribed, correct):
    correct(transcribed(INTERVIEW), 3, "Okonsky")
    drain()

    derived.sweep()

    assert not queue.waiting().exists()


@pytest.fixture
def failed_embedding(transcribed, monkeypatch):
    def refuse(stories, family):
        raise ModelError("The model did not load.")

    monkeypatch.setattr(search_tasks, "embed_stories", refuse)
    recording = transcribed(INTERVIEW)
    drain(Job.Kind.EMBED)
    return recording


def test_a_sweep_does_not_repeat_what_failed(failed_embedding):
    derived.sweep()

    assert Job.objects.get(kind="embed").state == "failed"


def test_what_failed_is_tried_again_after_a_change(failed_embedding, correct):
    correct(failed_embedding, 3, "Okonsky")

    assert waiting("embed").exists()


def test_a_sweep_does_not_bring_back_what_an_admin_cancelled(transcribed):
    transcribed(INTERVIEW)
    queue.cancel(Job.objects.all())

    derived.sweep()

    assert not queue.waiting().exists()
