from xml.etree import ElementTree

import pytest
from django.contrib.auth.models import User

from bnsite.archive.models import Collection, Recording
from bnsite.desk.models import Bookmark, BookmarkList, SavedSearch
from bnsite.workflows.bin import discard, restore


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


def test_a_saved_search_names_its_filters_as_the_search_page_does(journalist, transcribed):
    own = transcribed("Storm in Tarrowick.").collection
    asked = f"q=storm&collection={own.pk}&language=en&since=2024-03-01&sound_alikes=on"
    journalist.post("/desk/searches/", {"parameters": asked})

    page = journalist.get("/desk/").text

    assert f"{own.name} · English · From 1 March 2024 · With sound-alikes" in page


def new_titles(client):
    page = client.post(f"/desk/searches/{SavedSearch.objects.get().pk}/", follow=True).context
    return [hit.story.title for hit in page["hits"] if hit.story.pk in page["new"]]


def test_a_story_that_begins_to_match_later_is_new(client, admin, journalist, transcribed):
    legal = Collection.objects.create(name="Legal", audience="admins")
    transcribed("Closed storm.", into=legal, channel="One")
    unnamed = transcribed("Unnamed storm.")
    misheard = transcribed("Misheard stork.", channel="One")
    transcribed("Known storm.", channel="One")
    journalist.post("/desk/searches/", {"parameters": "q=storm&channel=One&sort=oldest"})
    changes = {
        "Closed storm": lambda: Collection.objects.update(audience="everyone"),
        "Unnamed storm": lambda: admin.patch(
            f"/api/v1/recordings/{unnamed.pk}/", {"channel": "One"}, "application/json"
        ),
        "Misheard storm": lambda: transcribed("Misheard storm.", recording=misheard),
    }

    for title, change in changes.items():
        change()
        assert entries(client)[0] == title
        assert "1 new" in journalist.get("/desk/").text
        assert new_titles(journalist) == [title]
        assert new_titles(journalist) == []


def test_a_story_that_was_seen_is_not_new_after_a_rescore_a_split_or_the_bin(
    journalist, transcribed
):
    recording = transcribed("Puffins nest.", "A storm at sea. A storm on land.")
    journalist.post("/desk/searches/", {"parameters": "q=storm"})

    transcribed("Puffins nest. A", "storm at sea.", "A storm on land.", recording=recording)
    assert new_titles(journalist) == []
    discard(recording)
    assert new_titles(journalist) == []
    restore(Recording.everything.get())
    assert new_titles(journalist) == []


def test_a_search_saved_before_sightings_were_kept_still_counts_by_publication(
    journalist, transcribed
):
    transcribed("Old storm.")
    journalist.post("/desk/searches/", {"parameters": "q=storm"})
    SavedSearch.objects.update(sightings=None)
    transcribed("New storm.")

    assert new_titles(journalist) == ["New storm"]


def test_a_saved_search_that_cannot_be_answered_says_so_and_harms_no_other(journalist, saved):
    SavedSearch.objects.update(parameters="q=date:2024-02-30")

    assert "Cannot be counted" in journalist.get("/desk/").text
    assert "There is no date" in journalist.post(f"/desk/searches/{saved.pk}/", follow=True).text


def test_each_entry_of_a_feed_says_when_it_was_updated(client, saved, transcribed):
    transcribed("Storm at sea.")

    feeds = [client.get(f"/feeds/{saved.secret}.atom").content for _ in range(2)]

    assert ElementTree.fromstring(feeds[0]).find("{*}entry/{*}updated").text.startswith("20")
    assert feeds[0] == feeds[1]


def test_a_result_shows_its_bookmark_and_is_not_added_twice(journalist, admin, transcribed):
    recording = transcribed("Puffins nest.", "Storm at sea.")
    for time, name in ((2, "Weather"), (4, "weather")):
        fields = {"recording": recording.pk, "time": time, "list": name, "whole_story": "true"}
        journalist.post("/desk/bookmarks/", fields)

    assert Bookmark.objects.count() == 1
    assert "Bookmarked in Weather" in journalist.get("/", {"q": "sea"}).text
    assert "Bookmarked" not in journalist.get("/", {"q": "puffins"}).text
    assert "Bookmarked" not in admin.get("/", {"q": "sea"}).text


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
