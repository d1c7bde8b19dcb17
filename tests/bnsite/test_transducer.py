"""A collection whose model is a transducer in a .nemo file."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from bnsite.archive.models import Recording
from bnsite.jobs.models import Job
from tests.support import media
from tests.support.jobs import drain
from tests.support.searching import search
from tests.support.tiny_transducer import MISHEARD, SAID, checkpoint, joined, text_about
from transcription.recognisers.tdt.recogniser import TdtRecogniser
from transcription.words import text_of

pytestmark = [pytest.mark.slow, pytest.mark.django_db(transaction=True)]


def test_a_rescore_mends_a_word_from_the_kept_pass(admin, collection, tmp_path, monkeypatch):
    def post(page, **fields):
        admin.post(f"/collections/{collection.pk}/{page}/", fields)
        drain(Job.Kind.TRAIN, Job.Kind.TRANSCRIBE, Job.Kind.RESCORE)

    post("settings", name="Evening news", language="en", model=str(checkpoint()))
    sound = media.write(tmp_path / "a.wav", joined([0, 1, 2])).read_bytes()
    post("upload", uploads=[SimpleUploadedFile("a.wav", sound)])
    assert f"The {MISHEARD} strike" in text_of(Recording.objects.get().words)
    monkeypatch.delattr(TdtRecogniser, "_encode")

    post("texts", uploads=[SimpleUploadedFile("a.txt", text_about(SAID).encode())], language="en")
    post("rescore")

    assert f"The {SAID} strike" in text_of(Recording.objects.get().words)
    assert search(SAID).total == 1
