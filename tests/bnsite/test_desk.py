from xml.etree import ElementTree

import pytest
from django.contrib.auth.models import User

from bnsite.archive.models import Collection
from bnsite.desk.models import BookmarkList, SavedSearch


def entries(client):
    response = client.get(f"/feeds/{SavedSearch.objects.get().secret}.atom")
    return [
        title.text
        for title in ElementTree.fromstring(response.content).findall("{*}entry/{*}title")
    ]


def test_a_saved_search_counts_and_marks_new_exact_matches_once(journalist, transcribed):
    transcribed("Old storm in Tarrowick.")
    journalist.post("/desk/searches/", {"parameters": "q=tarrowick&page=2"})
    transcribed("New storm in Tarrowick.")
    transcribed("Storm in Tarrowik.")
    assert "1 new" in journalist.get("/desk/").text

    page = journalist.post(f"/desk/searches/{SavedSearch.objects.get().pk}/", follow=True).text

    assert page.count(">New</span>") == 1
    assert page.index(">New</span>") < page.index("Old storm")
    assert "1 new" not in journalist.get("/desk/").text


@pytest.fixture
def saved(journalist):
    journalist.post("/desk/searches/", {"parameters": "q=storm"})
    return SavedSearch.objects.get()


def test_a_feed_needs_only_its_secret_and_shows_what_its_owner_sees(client, saved, transcribed):
    transcribed("Storm <b>\x0b&\x01 sea.")
    transcribed("Secret storm.", into=Collection.objects.create(name="Legal"))

    assert entries(client) == ["Storm <b> &  sea"]


def test_a_renewed_feed_leaves_its_old_address(client, journalist, saved):
    journalist.post(f"/desk/searches/{saved.pk}/renew/")

    assert client.get(f"/feeds/{saved.secret}.atom").status_code == 404


def test_a_feed_ends_with_its_owners_account(client, saved):
    User.objects.update(is_active=False)

    assert client.get(f"/feeds/{saved.secret}.atom").status_code == 404


def test_a_bookmark_outlives_the_transcript_and_is_its_owners_alone(journalist, admin, transcribed):
    recording = transcribed("Puffins nest.", "Storm at sea.")
    for _ in range(2):
        journalist.post(
            "/desk/bookmarks/", {"recording": recording.pk, "time": 2, "list": "Weather"}
        )
    transcribed("Puffins nest.", "Storms at sea.", recording=recording)
    address = BookmarkList.objects.get().get_absolute_url()

    (mark,) = journalist.get(address).context["bookmarks"]

    assert journalist.get(mark.get_absolute_url()).context["story"].title == "Storms at sea"
    assert admin.get(address).status_code == 404
    Collection.objects.update(audience="admins")
    assert "Storm" not in journalist.get(address).text
