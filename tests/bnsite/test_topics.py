"""General topics and a collection's own, with the real sentence encoder."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from bnsite.jobs.models import Job
from bnsite.search.facets import facets
from tests.support.jobs import drain
from tests.support.searching import search

EXAMPLES = (
    "Title\n\nText;Label\n"
    + "a cup final;Games\nsnow tonight;Skies\n" * 4
    + "a striker;games\ngales;Skies\n"
)


@pytest.fixture
def post(transcribed, admin, collection):
    transcribed(
        "The striker scored twice and United won the cup final.",
        "Snow and gales are expected tonight.",
    )
    drain(Job.Kind.EMBED, Job.Kind.TOPICS)

    def send(**fields):
        page = admin.post(f"/collections/{collection.pk}/topics/", fields).text
        drain(Job.Kind.TOPICS)
        return page

    return send


def test_stories_get_general_topics(post):
    assert sorted(value.label for value in facets(search())["Topic"]) == ["sport", "weather"]


def test_a_collections_examples_give_it_topics_of_its_own(post):
    post(examples=SimpleUploadedFile("a.csv", EXAMPLES.encode()), language="en")

    assert search("striker topic:games").total == 1
    assert search("snow", topic="Skies").total == 1


def test_too_few_examples_are_refused(post):
    few = SimpleUploadedFile("b.jsonl", b'{"text": "a", "topic": "x"}\n{"text": "b", "topic": "y"}')

    assert "Each topic needs 5 examples" in post(examples=few, language="en")


def test_the_general_topics_come_back_when_the_examples_are_removed(post):
    post(examples=SimpleUploadedFile("a.csv", EXAMPLES.encode()), language="en")
    assert search("topic:sport").total == 0

    post(remove="en")

    assert search("topic:sport").total == 1
