import pytest
from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.test import Client

from bnsite.archive.models import Collection, Recording, Transcript
from bnsite.archive.operations import publish
from bnsite.archive.packing import pack_words
from segmentation.stories import Story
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
def collection(db):
    return Collection.objects.create(name="Evening news", language="en")


@pytest.fixture
def transcribed(collection):
    """Make a recording with one story for each text, at a word a second."""

    def make(*texts, language="en", into=collection, recording=None):
        recording = recording or Recording.objects.create(
            collection=into,
            title="Bulletin",
            original=ContentFile(bytes(range(100)), "a.mp3"),
            media_type="audio/mpeg",
        )
        words, stories = [], []
        for text in map(str.split, texts):
            first = len(words)
            words += [Word(word, n, n + 0.9, 0.9) for n, word in enumerate(text, first)]
            stories.append(Story(" ".join(text[:3]), first, len(words), first, len(text)))
        packed = pack_words(words)
        publish(
            Transcript(recording=recording, words=packed, language=language, settings={}), stories
        )
        return recording

    return make
