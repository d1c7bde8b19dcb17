"""The demo, with a real model."""

import pytest

from bnsite.archive.models import Recording
from bnsite.demo.loading import is_on_offer
from bnsite.evaluation.models import Comparison
from tests.support.jobs import drain
from tests.support.media import WHISPER
from tests.support.searching import search
from transcription.recognisers import catalogue

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.mark.slow
def test_the_demo_is_offered_marked_and_removed_for_good(admin, settings, monkeypatch):
    monkeypatch.setitem(catalogue.MODELS, "en", [WHISPER])
    assert "Load the demo" in admin.get("/").text
    demo = admin.post("/demo/load/").url
    Comparison.objects.all().delete()
    drain()

    assert search("ferry strike").total == 2
    assert search('"Marta Okonsky"').total == 2
    for address in (
        "/",
        "/?q=ferry",
        "/collections/",
        demo,
        Recording.objects.first().get_absolute_url(),
    ):
        assert ">Invented<" in admin.get(address).text
    assert admin.post(f"{demo}upload/").status_code == 404

    admin.post("/demo/remove/")

    assert search("ferry strike").total == 0
    assert not is_on_offer()
    assert not [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]
