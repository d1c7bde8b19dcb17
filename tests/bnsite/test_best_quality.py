"""One story is transcribed again at the best quality."""

from types import SimpleNamespace

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile

from bnsite.archive.models import Collection, Recording, Retranscription, Transcript
from bnsite.archive.packing import unpack_words
from bnsite.jobs import queue
from bnsite.jobs.models import Job
from bnsite.recognition.costs import note_timing
from bnsite.recognition.models import KeptPass
from bnsite.workflows import best_quality, bin, edit, retranscribe, transcribe
from bnsite.workflows.recordings import edit_recordings
from bnsite.workflows.rescore import enqueue_rescoring
from tests.support import media
from tests.support.jobs import drain
from tests.support.searching import search
from transcription.errors import ModelError
from transcription.recognisers import catalogue
from transcription.recognisers.whisper.recogniser import WhisperRecogniser
from transcription.words import Word, text_of, within

FAST = (
    "The fairy strike ended on Monday night.",
    "Wheat prices rose in Tarro wick today.",
    "Rain is do over the weak end.",
)
BEST = (
    "The ferry strike ended on Monday night.",
    "Wheat prices rose in Tarrowick again today.",
    "Rain is due over the long weekend.",
)


@pytest.fixture
def heard(monkeypatch):
    """Stand in for both models and for the sound. Returns the excerpts that the best one heard."""
    excerpts = []

    def recognise(attempt, recording, choice, output, flaws, analyser=None, excerpt=None):
        output.model, output.system, output.settings = choice.model, "greedy", {"revision": ""}
        texts = " ".join(BEST if excerpt else FAST).split()
        words = [Word(text, n + 0.1 * bool(excerpt), n + 0.9, 0.9) for n, text in enumerate(texts)]
        excerpts.extend(filter(None, [excerpt]))
        return words[within(words, excerpt.start, excerpt.end)] if excerpt else words

    for module, model in ((retranscribe, "best"), (transcribe, "fast")):
        monkeypatch.setattr(module, "recognise", recognise)
        monkeypatch.setattr(module, "choose_model", lambda *_, m=model: SimpleNamespace(model=m))
    for name in ("analyser_for", "embedded_captions"):
        monkeypatch.setattr(transcribe, name, lambda *_: None)
    monkeypatch.setitem(catalogue.BEST_MODELS, "en", ["best"])
    Collection.objects.update(segmenter="texttiling")
    return excerpts


@pytest.fixture
def recording(transcribed, collection, heard):
    made = transcribed(*FAST, audio_services=[["1", "track 1"]])
    Transcript.objects.update(model="fast", system="greedy")
    return Recording.objects.get(pk=made.pk)


def ask(client, recording, time=7):
    address = f"/recordings/{recording.pk}/best/"
    return client.post(address, {"t": time}, headers={"Accept": "application/json"})


def texts():
    return tuple(text_of(words) for _, words in Recording.objects.get().stories_with_words())


def states(client):
    stories = Recording.objects.get().stories.all()
    return [client.get(f"/api/v1/stories/{one.pk}/best/").json()["state"] for one in stories]


def rescore(recording):
    enqueue_rescoring(Recording.objects.get(pk=recording.pk).collection)
    drain(Job.Kind.TRANSCRIBE, Job.Kind.RESCORE)
    return " ".join(texts())


def work():
    drain(Job.Kind.RETRANSCRIBE)


def test_only_that_story_changes_and_its_edits_and_address_stay(recording, journalist, heard):
    user, (_, story, _) = User.objects.get(), recording.stories.all()
    edit.correct(recording, user, 7, 7.9, "Barley")
    edit.edit_story(recording, user, story.pk, "rename", title="Prices")
    stories = list(recording.stories.values_list("pk", "start", "title"))
    assert "Transcribe again" in journalist.get(story.get_absolute_url()).text

    ask(journalist, recording)
    ask(journalist, recording)
    assert states(journalist) == ["offered", "waiting", "offered"]
    work()

    assert texts() == (FAST[0], "Barley prices rose in Tarrowick again today.", FAST[2])
    assert list(recording.stories.values_list("pk", "start", "title")) == stories
    assert search("Tarrowick").total == 1
    assert text_of(unpack_words(Transcript.objects.first().words)) == " ".join(FAST)
    assert states(journalist) == ["offered", "done", "offered"]
    assert journalist.post(f"/api/v1/stories/{story.pk}/best/").status_code == 200
    assert len(heard) == Job.objects.filter(kind=Job.Kind.RETRANSCRIBE).count() == 1
    exported = journalist.get(f"/recordings/{recording.pk}/export/?format=json")
    assert [one["model"] for one in exported.json()["retranscribed"]] == ["best"]


def test_a_waiting_story_says_how_long_its_work_takes_here(recording, journalist):
    note_timing("best", audio=60, seconds=600)

    ask(journalist, recording)

    page = journalist.get(recording.get_absolute_url()).text
    assert "roughly 2 min of work" in page
    assert "Waiting" in page


def test_it_goes_before_a_backfill(recording, transcribed, journalist):
    queue.enqueue(Job.Kind.TRANSCRIBE, None, transcribed("Old."), Job.Priority.BACKFILL)

    ask(journalist, recording)

    assert queue.claim(Job.objects.exclude(recording=None)).kind == Job.Kind.RETRANSCRIBE


def test_a_split_keeps_both_halves_and_a_merge_costs_only_the_rest(recording, journalist, heard):
    user = User.objects.get()
    ask(journalist, recording)
    edit.edit_story(recording, user, recording.stories.all()[1].pk, "split", at=10)
    work()
    assert texts()[1:3] == ("Wheat prices rose", "in Tarrowick again today.")
    assert states(journalist) == ["offered", "done", "done", "offered"]

    edit.edit_story(recording, user, recording.stories.all()[3].pk, "merge")
    ask(journalist, recording, 11)
    work()

    assert texts()[2] == f"in Tarrowick again today. {BEST[2]}"
    assert Retranscription.objects.last().start == pytest.approx(14, abs=0.1)


def test_a_failure_shows_its_cause_and_may_be_asked_again(recording, journalist, monkeypatch):
    def refuse(*_):
        raise ModelError("The model did not download.")

    with monkeypatch.context() as patch:
        patch.setattr(retranscribe, "choose_model", refuse)
        ask(journalist, recording)
        work()
    assert "The model did not download." in journalist.get(recording.get_absolute_url()).text
    assert texts() == FAST

    ask(journalist, recording)
    work()

    assert texts()[1] == BEST[1]
    assert not queue.standing_failures()


def test_one_person_cannot_flood_the_queue(recording, journalist, admin, monkeypatch):
    monkeypatch.setattr(best_quality, "MOST_WAITING", 2)
    first, second, third = (f"/api/v1/stories/{s.pk}/best/" for s in recording.stories.all())

    answers = [journalist.post(address).status_code for address in (first, second, third, first)]

    assert answers == [202, 202, 429, 202]
    assert admin.post(third).status_code == 202
    work()
    assert texts() == BEST


@pytest.mark.parametrize(
    ("rows", "change"),
    [
        (Transcript, {"model": "best"}),
        (Transcript, {"model": "", "system": "captions"}),
        (Recording, {"original": ""}),
        (Recording, {"chosen_track": "2"}),
    ],
)
def test_it_is_not_offered_where_it_cannot_help(recording, journalist, rows, change):
    rows.objects.update(**change)

    assert "Transcribe again" not in journalist.get(recording.get_absolute_url()).text
    assert ask(journalist, recording).status_code == 409
    assert not Retranscription.objects.exists()


def test_it_outlasts_the_bin_a_move_and_a_rescore_without_its_model(
    recording, journalist, monkeypatch
):
    ask(journalist, recording, 0)
    ask(journalist, recording, 7)
    bin.discard(recording)
    bin.restore(Recording.everything.get())
    other = Collection.objects.create(name="Other", language="en", segmenter="texttiling")
    edit_recordings(Recording.objects.all(), {}, other)
    work()
    assert rescore(recording) == " ".join([*BEST[:2], FAST[2]])

    def refuse(*_):
        raise ModelError("It has left the hub.")

    monkeypatch.setattr(retranscribe, "choose_model", refuse)

    assert rescore(recording) == " ".join([*BEST[:2], FAST[2]])
    assert "It has left the hub." in Recording.objects.get().flaw


def test_it_waits_while_another_track_is_heard(recording, journalist, monkeypatch):
    monkeypatch.setattr(transcribe, "prepare_playback", lambda _: False)
    ask(journalist, recording)
    work()

    Recording.objects.update(chosen_track="2")
    assert "Tarrowick" not in rescore(recording)

    Recording.objects.update(chosen_track="1")
    assert "Tarrowick" in rescore(recording)


def test_a_rescore_keeps_what_another_worker_finished_meanwhile(recording, journalist, monkeypatch):
    ask(journalist, recording)
    monkeypatch.setattr(queue, "claimable", lambda among: among.filter(state="waiting"))
    monkeypatch.setattr(transcribe, "events_of", lambda _: work() or {})

    assert rescore(recording) == " ".join([FAST[0], BEST[1], FAST[2]])


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_real_words_survive_a_rescore_and_gain_from_a_glossary(
    admin, collection, tmp_path, monkeypatch
):
    monkeypatch.setitem(catalogue.BEST_MODELS, "en", [media.WHISPER])
    Collection.objects.update(model="openai/whisper-tiny")
    path = media.write(tmp_path / "a.wav", media.audio("monday-morning")[:400_000])
    upload = SimpleUploadedFile("a.wav", path.read_bytes())
    admin.post(f"/collections/{collection.pk}/upload/", {"uploads": [upload]})
    drain(Job.Kind.TRANSCRIBE)
    recording = Recording.objects.get()
    at = recording.words[10].start
    edit.edit_story(recording, User.objects.get(), recording.stories.first().pk, "split", at=at)
    before = texts()

    ask(admin, recording, at)
    work()

    best = Retranscription.objects.get()
    assert texts()[0] == before[0]
    assert texts()[1] != before[1]
    assert abs(len(texts()[1].split()) - len(before[1].split())) <= 3
    assert best.cut_start > 0
    assert "Okonsky" not in texts()[1]

    # As after a restore, since backups hold no passes.
    KeptPass.objects.all().delete()
    better = " ".join(texts())
    assert rescore(recording) == better

    monkeypatch.setattr(WhisperRecogniser, "infer", lambda *_: pytest.fail("A model ran."))
    Collection.objects.update(glossary="Marta Okonsky")
    assert "Okonsky" in rescore(recording)
    assert Recording.objects.get().transcript.retranscribed[0]["model"] == media.WHISPER
