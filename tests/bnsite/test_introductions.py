"""Names that are suggested from what is said."""

import numpy as np
import pytest

from bnsite.archive.models import AudioLabels, Collection, Recording, Speaker
from bnsite.archive.packing import pack_vector
from bnsite.jobs.models import Job
from bnsite.workflows.derived import schedule
from bnsite.workflows.recordings import edit_recordings
from tests.support.jobs import drain

VOICES = np.eye(4)


@pytest.fixture
def bulletin(transcribed):
    def make(anchor, reporter, voices=(0, 1)):
        made, change = transcribed(f"{anchor} {reporter}"), len(anchor.split())
        turns = [[0, change, 1], [change, made.duration, 2]]
        AudioLabels.objects.create(
            recording=made, stretches=[], turns=turns, voice_model="resemblyzer"
        )
        for number, voice in enumerate(voices, 1):
            made.speakers.create(number=number, voiceprint=pack_vector(VOICES[voice]))
        schedule(made.collection)
        return made

    return make


def labels(recording):
    drain(Job.Kind.VOICES)
    return list(map(str, Speaker.objects.filter(recording=recording)))


def name(client, recording, number, text):
    client.post(f"/recordings/{recording.pk}/speakers/", {"number": number, "name": text})


def test_a_name_is_suggested_with_its_words_and_follows_a_correction(bulletin, journalist):
    made = bulletin("I'm Ana Brask. Tom Reed reports.", "It rains.")

    assert labels(made) == ["Ana Brask (suggested)", "Tom Reed (suggested)"]
    assert 'data-said="Tom Reed reports."' in journalist.get(made.get_absolute_url()).text
    speakers = journalist.get(f"/api/v1/recordings/{made.pk}/sounds/").json()["speakers"]
    assert speakers[1]["suggested_by"]["start"] == 3

    journalist.post(f"/api/v1/recordings/{made.pk}/corrections/", {"start": 4, "end": 4.9, "text": "Ried"})  # fmt: skip
    name(journalist, made, 1, "")

    assert labels(made) == ["Speaker 1", "Tom Ried (suggested)"]


def test_a_known_voice_outweighs_a_hand_over_but_not_its_own_word(bulletin, journalist):
    known = bulletin("Good evening.", "It rains.")
    other = bulletin("I'm Ana Brask. Tom Reed reports.", "It rains.")
    labels(other)

    name(journalist, known, 1, "Eva Kask")
    name(journalist, known, 2, "Liv Aas")

    assert labels(other) == ["Ana Brask (suggested)", "Liv Aas (suggested)"]
    assert other.speakers.get(number=2).suggested_by is None


def test_a_name_takes_its_collections_spelling_until_it_moves(bulletin, journalist):
    name(journalist, bulletin("Good evening.", "It rains."), 1, "Anna Brask")
    other = bulletin("I'm Ana Brask.", "It rains.", (2, 3))
    assert labels(other)[0] == "Anna Brask (suggested)"

    edit_recordings(Recording.objects.filter(pk=other.pk), {}, Collection.objects.create(name="B"))

    assert labels(other)[0] == "Ana Brask (suggested)"
