import pytest
from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.test import Client

from bnsite.accounts.roles import set_role
from bnsite.archive.models import Collection, Recording, Segmentation, Transcript
from bnsite.archive.operations import publish
from bnsite.archive.packing import pack_words
from bnsite.workflows.derived import schedule
from transcription.words import Word


@pytest.fixture(autouse=True)
def _own_folders(settings, tmp_path):
    settings.INDEX_ROOT = tmp_path / "index"
    settings.MEDIA_ROOT = tmp_path / "media"
    settings.UNPACKED_MODELS = tmp_path / "models"


def logged_in(name, **flags):
    client = Client()
    client.force_login(User.objects.create_user(name, **flags))
    return client


@pytest.fixture
def admin(db):
    return logged_in("admin", is_staff=True)


@pytest.fixture
def journalist(db):
    return logged_in("journalist")


@pytest.fixture
def evaluator(db):
    client = logged_in("evaluator")
    set_role(User.objects.get(username="evaluator"), "evaluator")
    return client


@pytest.fixture
def collection(db):
    return Collection.objects.create(name="Evening news", language="en", audience="everyone")


@pytest.fixture
def transcribed(collection):
    """Make a recording with one story for each text, at a word a second."""

    def make(*texts, language="en", into=collection, recording=None, **about):
        recording = recording or Recording.objects.create(
            collection=into,
            original=ContentFile(bytes(range(100)), "a.mp3"),
            media_type="audio/mpeg",
            duration=len(" ".join(texts).split()),
            **{"title": "Bulletin"} | about,
        )
        words, boundaries = [], []
        for text in texts:
            boundaries.append((len(words), 0.9))
            words += [
                Word(word, n, n + 0.9, 0.9) for n, word in enumerate(text.split(), len(words))
            ]
        packed = pack_words(words)
        transcript = Transcript(recording=recording, words=packed, language=language, settings={})
        publish(Segmentation(transcript=transcript, boundaries=boundaries))
        schedule(recording.collection)
        return recording

    return make
