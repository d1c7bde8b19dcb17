import shutil

import pytest
from django.core.management import call_command

from bnsite.archive.models import Collection
from bnsite.search.results import search

RAILWAY = "Speed cameras are " + "quite " * 40 + "new. The high-speed railway opened today."


def titles(*arguments):
    return [hit.story.title for hit in search(*arguments).hits]


def test_each_story_is_one_result_that_plays_from_its_best_match(transcribed):
    transcribed("Puffins are nesting.", RAILWAY)

    (hit,) = search("high speed railways").hits

    assert [text for text, matched in hit.snippets[0].words if matched] == ["high-speed", "railway"]
    assert hit.snippets[0].start == 3 + RAILWAY.split().index("high-speed")


def test_words_together_rank_above_words_apart(transcribed):
    transcribed("Strike hits ports and one ferry.", "Talks end the long ferry strike.")

    assert titles("ferry strike") == [
        "Talks end the long ferry strike",
        "Strike hits ports and one ferry",
    ]
    assert titles("“ferry strike”") == ["Talks end the long ferry strike"]


def test_when_no_story_has_every_word_the_results_say_so(transcribed):
    transcribed("Puffins are nesting.")

    assert not search("puffins").is_partial
    assert search("puffins penguins").is_partial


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

    assert [hit.story.recording.language for hit in search(query).hits] == [language]


def test_a_search_can_keep_to_one_collection(transcribed, collection):
    transcribed("Storm at sea.")
    transcribed("Storm on land.", into=Collection.objects.create(name="Other"))

    assert titles("storm", collection.pk) == ["Storm at sea"]


def test_the_index_follows_the_database(transcribed):
    recording = transcribed("Old storm.")
    assert titles("storm") == ["Old storm"]

    transcribed("New storm.", recording=recording)
    assert (titles("storm"), search("storm").total) == (["New storm"], 1)

    recording.delete()
    assert search("storm").total == 0


def test_a_lost_index_is_built_again(transcribed, settings, tmp_path):
    transcribed("Storm at sea.")
    search("storm")
    shutil.rmtree(settings.INDEX_ROOT)
    settings.INDEX_ROOT = tmp_path / "new"
    assert search("storm").total == 1

    call_command("reindex")
    assert search("storm").total == 1


@pytest.mark.parametrize(
    "query", ['"', '""', "a:b AND (", "*", "\\", "-", "storm " * 80, "\u202e🙂"]
)
def test_no_query_is_an_error(journalist, transcribed, query):
    transcribed("Storm at sea.")

    assert journalist.get("/", {"q": query}).status_code == 200


def test_results_come_in_pages(journalist, transcribed):
    transcribed(*["Storm at sea."] * 25)

    first, second = (journalist.get("/", {"q": "storm", "page": n}) for n in (1, 2))

    assert 'rel="next"' in first.text
    assert len(second.context["results"].hits) == 5
    assert journalist.get("/", {"q": "storm", "page": 10**9}).status_code == 400
