"""Training a collection's language model from its texts and corrections."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from bnsite.jobs.models import Job
from bnsite.language_models.models import Text, TrainedModel
from bnsite.language_models.store import trained_model
from tests.support.jobs import drain
from tests.transcription.lm.test_language_models import ARPA

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def add_texts(admin, collection):
    """Upload files, each a name and its bytes, train on them, and return the page."""

    def send(*files):
        address = f"/collections/{collection.pk}/texts/"
        uploads = [SimpleUploadedFile(name, content) for name, content in files]
        response = admin.post(address, {"uploads": uploads, "language": "en"})
        drain(Job.Kind.TRAIN)
        return (admin.get(response.url) if response.status_code == 302 else response).text

    return send


def test_a_fault_deep_in_one_text_leaves_the_others_in(add_texts, collection):
    broken = b'{"text": "Storm at sea."}\n{"text": '

    page = add_texts(("broken.jsonl", broken), ("good.txt", b"Ferry strike."))

    assert "Line 2 of broken.jsonl is not a JSON object" in page
    assert list(trained_model(collection, "en").words.vocabulary) == ["ferry", "strike"]


def test_an_arpa_file_is_a_whole_model(add_texts, collection):
    add_texts(("news.arpa", ARPA.encode()))

    assert trained_model(collection, "en").facts["vocabulary"] == 2
    assert "cannot stand beside" in add_texts(("more.txt", b"Ferry."))


def test_a_model_goes_with_its_last_text(add_texts, admin, collection, settings):
    add_texts(("news.arpa", ARPA.encode()))
    assert trained_model(collection, "en")

    admin.post(f"/bin/texts/{Text.objects.get().pk}/discard/")
    drain(Job.Kind.TRAIN)

    assert not TrainedModel.objects.exists()
    assert not list(settings.UNPACKED_MODELS.glob("*/"))


def test_a_broken_arpa_file_is_named_with_its_line(add_texts):
    page = add_texts(("news.arpa", ARPA.replace("-0.7", "x").encode()))

    assert "Line 9 of news.arpa" in page


def test_the_domain_model_learns_corrected_sentences_and_no_others(admin, transcribed, collection):
    recording = transcribed("Martha Oconski spoke. Puffins nest.")

    admin.post(
        f"/recordings/{recording.pk}/corrections/", {"start": 1, "end": 1.9, "text": "Okonsky"}
    )
    drain(Job.Kind.TRAIN)

    assert list(trained_model(collection, "en").words.vocabulary) == ["martha", "okonsky", "spoke"]
