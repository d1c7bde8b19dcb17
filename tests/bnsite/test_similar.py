"""What the recogniser got wrong, and what means the same. With the real sentence encoder."""

import pytest

from bnsite.archive.models import Collection, Segmentation, Transcript
from bnsite.jobs.models import Job
from bnsite.search import index
from bnsite.search.suggestions import did_you_mean, related_terms
from tests.support.jobs import drain
from tests.support.searching import marked, search

FERRY = "Ferry crews ended their strike today, said the minister Marta Okonsky."
RAIL = "A new rail way opened between the capital and the coast."
BIRDS = "Puffins and gannets are nesting on the cliffs again this spring."


@pytest.fixture
def archive(transcribed):
    recordings = [transcribed(FERRY, channel="One"), transcribed(RAIL), transcribed(BIRDS)]
    drain(Job.Kind.EMBED)
    return recordings


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("Akonsky", ["Okonsky."]),
        ("oconskee", ["Okonsky."]),
        ("minsiter", ["minister"]),
        ("railway", ["rail", "way"]),
        ("puff ins", ["Puffins"]),
    ],
)
def test_a_sound_alike_is_found_marked_explained_and_suggested(archive, typed, words):
    results = search(typed)

    said = " ".join(words).strip(".")
    assert results.total == 0
    assert marked(results.similar[0]) == words
    assert results.similar[0].reasons[0] == f"“{said}” sounds like “{typed}”"
    assert did_you_mean(results) == said


def test_a_name_is_found_inside_a_word_that_it_was_run_into(transcribed):
    transcribed("The union leader, Maderakonsky, called the deal fair.")

    assert marked(search("Okonsky").similar[0]) == ["Maderakonsky,"]


def test_a_story_is_found_by_its_meaning_alone(archive):
    (hit,) = search("seabird breeding season").similar

    assert hit.story.recording == archive[2]
    assert hit.reasons == ["Close in meaning"]


def test_what_resembles_nothing_finds_nothing(archive):
    assert search("quarterly mortgage derivatives").similar == []


def test_exact_matches_come_first_and_are_counted_alone(journalist, archive, transcribed):
    transcribed("The vote was lost by Marta Akonsky.")

    page = journalist.get("/", {"q": "akonsky"}).text

    assert "<b>1 story</b>, and 1 similar" in page
    assert page.index("<mark>Akonsky") < page.index("Similar stories") < page.index("<mark>Okonsky")


@pytest.mark.parametrize(
    ("typed", "filters"),
    [
        ('"Akonsky"', {}),
        ("akonsky NOT ferry", {}),
        ("akonsky channel:two", {}),
        ('akonsky "pay deal"', {}),
        ("akonsky", {"channel": "Two"}),
        ("seabird breeding season -puffins", {}),
    ],
)
def test_phrases_exclusions_and_filters_bind_similar_stories_too(archive, typed, filters):
    assert search(typed, **filters).similar == []


def test_another_systems_words_and_unified_nouns_are_found(archive):
    Transcript.objects.filter(recording=archive[0]).update(alternatives=[[1.5, "cruise"]])
    nouns = [{"form": "gannets", "counts": [["gannets", 1], ["janitz", 1]]}]
    Segmentation.objects.filter(transcript__recording=archive[2]).update(nouns=nouns)
    index.rebuild()

    assert search("cruise").total == 0
    assert search("cruise").similar[0].reasons[0] == "“crews” was also heard as “cruise”"
    assert marked(search("janitz").similar[0]) == ["gannets"]


def test_related_terms_are_what_the_top_stories_share(archive, transcribed):
    transcribed("Ferry crews want more pay.")
    results = search("ferry")

    assert related_terms(results, results.page()) == ["crews"]


def test_related_stories_are_the_same_event_in_recordings_that_one_may_see(
    journalist, archive, transcribed
):
    transcribed("The strike on the ferries is over, and the crews sail tomorrow.", title="Later")
    transcribed(
        "Ferry crews have ended a strike.", title="Secret", into=Collection.objects.create(name="x")
    )
    drain(Job.Kind.EMBED)

    related = journalist.get(f"/recordings/{archive[0].pk}/story/").text.split("Related stories")[1]

    assert "Later" in related
    assert not any(word in related for word in ("Secret", "Puffins", "Okonsky"))


def test_a_correction_changes_what_a_story_means(journalist, archive):
    edit = {"start": 0, "end": 20, "text": "Banks raised their mortgage rates."}

    journalist.post(f"/recordings/{archive[2].pk}/corrections/", edit)
    drain(Job.Kind.EMBED)

    assert search("seabird breeding season").similar == []
    assert search("home loans").similar[0].story.recording == archive[2]
