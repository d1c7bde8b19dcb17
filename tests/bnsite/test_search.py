import shutil

import pytest
from django.core.management import call_command
from django.utils import timezone

from bnsite.archive.models import Collection, Recording
from bnsite.search import index
from bnsite.workflows.bin import discard
from tests.support.searching import search, titles

RAILWAY = "Speed cameras are " + "quite " * 40 + "new. The high-speed railway opened today."


def test_each_story_is_one_result_that_plays_from_its_best_match(transcribed):
    transcribed("Puffins are nesting.", RAILWAY)

    (hit,) = search("high speed railways").page()

    assert [text for text, matched in hit.snippets[0].words if matched] == ["high-speed", "railway"]
    assert hit.snippets[0].start == 3 + RAILWAY.split().index("high-speed")


@pytest.mark.parametrize("change", ["removed", "collection"])
def test_a_story_that_is_out_of_reach_is_not_shown_by_an_index_that_is_behind(transcribed, change):
    transcribed("Puffins are nesting.")
    results = search("puffins")

    values = {"removed": timezone.now(), "collection": Collection.objects.create(name="Legal")}
    Recording.objects.update(**{change: values[change]})

    assert results.total == 1
    assert results.page() == []


def test_words_together_rank_above_words_apart(transcribed):
    transcribed("Strike hits ports and one ferry.", "Talks end the long ferry strike.")

    assert titles("ferry strike") == [
        "Talks end the long ferry strike",
        "Strike hits ports and one ferry",
    ]
    assert titles("“ferry strike”") == ["Talks end the long ferry strike"]


def test_stories_with_some_of_the_words_are_offered_when_none_has_all(transcribed):
    transcribed("Puffins are nesting.")

    results = search("puffins penguins")

    assert results.total == 0
    assert results.similar[0].reasons == ["Has puffins"]


@pytest.mark.parametrize(
    ("language", "text", "query"),
    [
        ("es", "Subió la inflación.", "INFLACION"),
        ("et", "See on valitsuse otsus.", "valitsus"),
        ("ms", "Rumahnya terbakar.", "rumah"),
        ("zh", "今天的 新 闻", "新闻"),
    ],
)
def test_matching_follows_the_recordings_language(transcribed, language, text, query):
    transcribed("Puffins are nesting.")
    transcribed(text, language=language)

    assert [hit.story.recording.language for hit in search(query).page()] == [language]


def test_a_search_can_keep_to_one_collection(transcribed, collection):
    transcribed("Storm at sea.")
    transcribed("Storm on land.", into=Collection.objects.create(name="Other"))

    assert titles("storm", collection=collection.pk) == ["Storm at sea"]


def test_the_index_follows_the_database(transcribed):
    recording = transcribed("Old storm.")
    assert titles("storm") == ["Old storm"]

    transcribed("New storm.", recording=recording)
    assert titles("storm") == ["New storm"]
    assert search("storm").total == 1

    discard(recording)
    assert search("storm").total == 0


def test_a_lost_index_is_built_again(transcribed, settings, tmp_path):
    transcribed("Storm at sea.")
    search("storm")
    shutil.rmtree(settings.INDEX_ROOT)
    settings.INDEX_ROOT = tmp_path / "new"

    assert search("storm").total == 1


def test_while_the_index_is_first_built_no_count_is_given(journalist, transcribed):
    transcribed("Storm at sea.")

    with index.writer_lock():
        answers = [journalist.get(path, {"q": "storm"}) for path in ("/", "/api/v1/search/")]

    assert [answer.status_code for answer in answers] == [503, 503]
    assert all("is being built" in answer.text for answer in answers)
    assert journalist.get("/api/v1/search/", {"q": "storm"}).json()["count"] == 1


def test_reindexing_keeps_each_story_once(transcribed):
    transcribed("Storm at sea.")
    search("storm")

    call_command("reindex")

    assert search("storm").total == 1


def test_results_come_in_pages(journalist, transcribed):
    transcribed(*["Storm at sea."] * 25)

    first, second = (journalist.get("/", {"q": "storm", "page": n}) for n in (1, 2))

    assert 'rel="next"' in first.text
    assert len(second.context["hits"]) == 5
    assert journalist.get("/", {"q": "storm", "page": 10**9}).status_code == 400
