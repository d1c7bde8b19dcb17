"""A collection learns names from its recordings, and an admin reviews the doubtful ones."""

import pytest
from django.contrib.auth.models import User

from bnsite.archive.edits.history import history
from bnsite.archive.models import Collection, Recording, Transcript
from bnsite.evaluation.fairness import fairness_notes
from bnsite.evaluation.held_out import corrected_recordings, teaching_recordings
from bnsite.evaluation.models import Reference
from bnsite.jobs.models import Job
from bnsite.language_models.store import trained_model
from bnsite.names.models import DecidedSpelling, Decision, Mention, Passage
from bnsite.names.review import offers
from bnsite.names.sources import archive_for
from bnsite.recognition.transcribers import knowledge_for, transcriber_for
from bnsite.workflows import bin, edit
from bnsite.workflows.recordings import edit_recordings
from tests.support.jobs import drain
from tests.support.media import WHISPER
from transcription.formats.scripts import Script, Utterance
from transcription.languages import get_language
from transcription.lm.names.gathering import weighed_names
from transcription.recognisers.catalogue import choose_recogniser
from transcription.words import text_of

ENGLISH = get_language("en")
STRIKE = "The ferry union leader, {}, called the strike over pay."


def work():
    drain(Job.Kind.GATHER, Job.Kind.MEND)


def text(recording):
    return text_of(Recording.objects.get(pk=recording.pk).words)


def correct(recording, at, typed):
    edit.correct(recording, User.objects.get_or_create(username="anna")[0], at, at + 0.9, typed)


def give_reference(recording):
    stored = Script("", "txt", [Utterance([text(recording)])]).to_json()
    Reference.objects.create(recording=recording, stored=stored)


def taught_to(recording):
    work()
    archive = archive_for(recording, teaching_recordings(recording.collection), ENGLISH)
    heard = text(recording).split()
    return [n.text for n in weighed_names(archive.sources_near(heard), heard, archive, ENGLISH)]


def offered(collection):
    work()
    collection.refresh_from_db()
    return [(offer.name, [one.text for one in offer.wrong]) for offer in offers(collection)]


@pytest.fixture
def teacher(transcribed):
    recording = transcribed(STRIKE.format("Akonsky"))
    correct(recording, 4, "Okonsky,")
    return recording


@pytest.fixture
def pupil(transcribed):
    return transcribed(STRIKE.format("Okonski") + " Crews cheered.")


@pytest.fixture
def decide(admin, collection):
    def post(**fields):
        work()
        page = admin.post(f"/collections/{collection.pk}/names/decide/", fields, follow=True).text
        work()
        collection.refresh_from_db()
        return page

    return post


def test_a_correction_teaches_other_recordings_and_not_its_own(teacher, pupil):
    assert taught_to(pupil) == ["Okonsky"]
    assert taught_to(teacher) == []


def test_a_like_name_is_found_however_many_recordings_lie_between(
    teacher, transcribed, monkeypatch
):
    monkeypatch.setattr("bnsite.names.sources.NEIGHBOURS", 1)
    transcribed("Puffins nest on cliffs.")

    assert taught_to(transcribed(STRIKE.format("Okonski"))) == ["Okonsky"]
    assert taught_to(transcribed(STRIKE.format("she"))) == []


@pytest.mark.parametrize("fate", ["binned", "moved", "scored"])
def test_a_recording_stops_teaching_at_once(teacher, pupil, fate):
    assert taught_to(pupil)

    if fate == "binned":
        bin.discard(teacher)
    elif fate == "moved":
        other = Collection.objects.create(name="Other")
        edit_recordings(Recording.objects.filter(pk=teacher.pk), {}, other)
    else:
        give_reference(teacher)

    assert taught_to(pupil) == []


def test_a_name_that_a_transcript_was_given_is_no_evidence_for_itself(transcribed, pupil):
    given = transcribed(STRIKE.format("Okonski") + " Islanders waited.")
    Transcript.objects.filter(recording=given).update(settings={"names": {"Okonski": 0.3}})

    assert taught_to(transcribed(STRIKE.format("she"))) == []
    assert taught_to(transcribed(STRIKE.format("Okonski") + " Tourists fumed.")) == []
    assert taught_to(transcribed(STRIKE.format("he"))) == ["Okonski"]


def test_spellings_of_one_name_are_offered_together_and_other_people_apart(transcribed, collection):
    for name in ("Marta Okonsky", "Marta Okonsky", "Martha Okonski", "Peter Okonskie", "Brask"):
        transcribed(STRIKE.format(name))

    assert offered(collection) == [("Marta Okonsky", ["Martha Okonski"])]


def test_the_page_plays_each_spelling(admin, collection, teacher, pupil):
    work()

    page = admin.get(f"/collections/{collection.pk}/names/").text

    assert f"/recordings/{pupil.pk}/media/#t=2.50,6.40" in page
    assert 'name="name" value="Okonsky"' in page


def test_adding_a_name_mends_every_recording_until_it_is_undone(
    admin, collection, transcribed, decide
):
    texts = ["Then Martha Okonski spoke. So Okonski's crews left.", "Then Maderakonsky, too."]
    recordings = [transcribed(one) for one in texts]

    decide(name="Marta Okonsky", spellings=["Martha Okonski", "Okonski", "Maderakonsky"])

    assert list(map(text, recordings)) == [
        "Then Marta Okonsky spoke. So Okonsky's crews left.",
        "Then Marta Okonsky, too.",
    ]
    assert collection.glossary == "Marta Okonsky"
    assert "in a review of names" in history(recordings[1])[0].summary
    assert offered(collection) == []
    assert "Mended in 3 places" in admin.get(f"/collections/{collection.pk}/names/decided/").text

    admin.post(f"/collections/{collection.pk}/names/undo/", {"decision": Decision.objects.get().pk})
    work()

    assert list(map(text, recordings)) == texts
    assert Collection.objects.get().glossary == ""


def test_mending_spares_typed_words_other_people_and_other_collections(transcribed, decide):
    typed = transcribed("Then Akonsky spoke.")
    correct(typed, 1, "Okonski")
    namesake = transcribed("Then Peter Okonski spoke, and Okonski left.")
    elsewhere = transcribed("Then Okonski spoke.", into=Collection.objects.create(name="Other"))
    before = list(map(text, (typed, namesake, elsewhere)))

    decide(name="Okonsky", spellings=["Okonski"])

    assert list(map(text, (typed, namesake, elsewhere))) == before


def test_a_mend_that_a_person_undid_stays_undone(pupil, decide, collection):
    decide(name="Okonsky", spellings=["Okonski"])

    edit.undo(pupil, User.objects.get(username="admin"), history(pupil)[0].key)

    assert offered(collection) == []
    assert "Okonski" in text(pupil)


def test_a_dismissed_spelling_is_neither_offered_nor_taught(teacher, pupil, decide, collection):
    assert offered(collection) == [("Okonsky", ["Okonski"])]

    decide(dismiss="on", name="Okonsky", spellings=["Okonski"])

    assert offered(collection) == []
    assert "Okonski" in text(pupil)
    assert archive_for(teacher, teaching_recordings(collection), ENGLISH).refused == {"Okonski"}


@pytest.mark.parametrize(
    "name", ["", "12", "# Okonsky", "Name", "a\0b", "A" * 101, "A b c d e f g"]
)
def test_what_is_no_name_changes_nothing(pupil, decide, collection, name):
    assert "Nothing was saved." in decide(name=name, spellings=["Okonski"])
    assert collection.glossary == ""
    assert not Decision.objects.exists()


@pytest.mark.slow
def test_a_mended_sentence_does_not_train_the_language_model(transcribed, decide, collection):
    recording = transcribed("The fairy leader Okonski spoke. Crews chaired.")
    decide(name="Okonsky", spellings=["Okonski"])
    assert not corrected_recordings(collection)

    correct(recording, 6, "cheered.")
    drain(Job.Kind.TRAIN)

    assert set(trained_model(collection, "en").words.vocabulary) == {"crews", "cheered"}


@pytest.mark.slow
def test_reports_and_tuning_get_no_name_from_a_scored_recording(teacher, pupil, decide, collection):
    Collection.objects.update(glossary="Saltmere")
    decide(name="Okonsky", spellings=["Okonski"])
    give_reference(pupil)
    choice = choose_recogniser("en", WHISPER)

    tuned = transcriber_for(collection, "en", choice).knowledge
    for knowledge in (knowledge_for(collection, "en", choice), tuned):
        assert knowledge.glossary.words == {"saltmere"}
        assert not list(knowledge.archive.sources_near(text(pupil).split()))
    assert "without 1 of its names" in " ".join(fairness_notes(collection, {pupil: "en"}))
    assert "okonsky" in transcriber_for(collection, "en", choice, pupil).knowledge.glossary.words


def test_a_purge_takes_a_recordings_names(admin, teacher, pupil, decide, collection):
    decide(dismiss="on", spellings=["Okonski"])
    bin.discard(pupil)
    assert "Okonski" not in admin.get(f"/collections/{collection.pk}/names/decided/").text

    bin.purge([teacher, pupil])

    assert not any(model.objects.exists() for model in (Mention, Passage, DecidedSpelling))
