"""What the recogniser got wrong, and what means the same. With the real sentence encoder."""

from datetime import date
from urllib.parse import urlencode

import pytest

from bnsite.archive.models import Collection, Segmentation, Transcript
from bnsite.jobs.models import Job
from bnsite.search import index
from bnsite.search.questions import is_question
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
    hit, *_ = results.sound_alike + results.similar
    assert marked(hit) == words
    assert hit.reasons[0] == f"“{said}” sounds like “{typed}”"
    assert did_you_mean(results) == said


@pytest.mark.parametrize(
    ("typed", "heard"),
    [
        ("Okonski", "Maderakonsky"),
        ("Kariko", "Caricco"),
        ("Karolinska", "Carolins"),
        ("Nagorno Karabakh", "Gourno-Karabakh"),
        ("Nagorno-Karabakh", "Gourno-Karabakh"),
        ("Tarrowick", "Tara Wick"),
        ("Van der Molen", "Vandermollen"),
    ],
)
def test_a_misheard_name_is_found_among_many_stories_that_are_a_little_like_it(
    transcribed, typed, heard
):
    decoys = "Carolina and Karabakh", "a caricature of Connie", "the van of a taro farmer"
    transcribed(*(f"They spoke of {decoy} today." for decoy in decoys * 15))
    transcribed(f"The long report came from {heard} on Monday, after weeks of waiting for it.")

    assert " ".join(marked(search(typed).sound_alike[0])) == heard


def test_both_halves_of_a_hyphenated_name_may_be_misheard(transcribed):
    transcribed("They left, Gourno-Caribach said.", "Gourno is far from Caribach.")

    results = search("Nagorno-Karabakh")

    first, *others = results.sound_alike + results.similar
    assert first.reasons == ["“Gourno-Caribach” sounds like “Nagorno-Karabakh”"]
    assert not any(hit.why.alike for hit in others)


def test_a_far_fetched_sound_alike_is_listed_but_not_suggested(archive):
    results = search("Karolinska")

    assert results.similar[0].why.alike == {"Karolinska": "Marta Okonsky"}
    assert did_you_mean(results) is None


def test_a_word_in_common_does_not_make_two_names_alike(transcribed):
    transcribed("They sent the COVAX Velmoravac.", "They sent the Pfizer Velmoravac.")

    results = search("Pfiser Velmoravac")

    assert [marked(hit)[0] for hit in results.sound_alike] == ["Pfizer"]
    assert not any(hit.why.alike for hit in results.similar)


def test_an_ordinary_word_is_not_taken_for_a_name_that_rhymes(transcribed):
    transcribed("The ferry sailed.", "Then Perry and Kerry spoke.")

    assert search("ferry", sound_alikes=True).total == 1


@pytest.fixture
def spellings(transcribed):
    for day, name in enumerate(["Okonski", "Akonsky", "Oconski", "Brask"], 1):
        transcribed(f"The minister, {name}, spoke.", date=date(2024, 1, day), title=name)


def names(hits):
    return [hit.story.recording.title for hit in hits]


def test_sound_alikes_are_ranked_by_closeness_or_in_the_chosen_order(spellings):
    assert names(search("Okonski").sound_alike) == ["Oconski", "Akonsky"]
    assert names(search("Okonski", sort="oldest").sound_alike) == ["Akonsky", "Oconski"]
    assert names(search("Okonski", sound_alikes=True).page()) == ["Okonski", "Oconski", "Akonsky"]
    assert names(search("Okonski", sound_alikes=True).page(2, size=2)) == ["Akonsky"]
    assert names(search("Okonski", sound_alikes=True, sort="newest").page()) == [
        "Oconski",
        "Akonsky",
        "Okonski",
    ]


@pytest.mark.parametrize(("switch", "count"), [("", 1), ("0", 1), ("on", 3)])
def test_one_switch_puts_sound_alikes_in_every_count(
    journalist, spellings, transcribed, switch, count
):
    asked = {"q": "Okonski", "query": "Okonski", "sound_alikes": switch}

    answer = journalist.get("/api/v1/search/", asked).json()
    trend = journalist.get("/api/v1/search/trends/", asked).json()
    export = journalist.get("/results.csv", asked)
    journalist.post("/desk/searches/", {"parameters": urlencode(asked)})
    transcribed("Later, Oconski resigned.")

    assert answer["count"] == count
    assert answer["sound_alike_count"] == 2
    assert sum(day["count"] for day in answer["facets"]["Date"]) == count
    assert sum(trend["series"][0]["stories"]) == count
    assert len(export.getvalue().splitlines()) == 1 + count
    assert ("1 new" in journalist.get("/desk/").text) == (count > 1)


def test_the_first_of_many_pages_counts_the_sound_alikes(journalist, transcribed):
    transcribed(*["The minister, Okonski, spoke."] * 21, "The minister, Oconski, spoke.")

    apart = journalist.get("/", {"q": "Okonski"}).text
    counted = journalist.get("/", {"q": "Okonski", "sound_alikes": "on"}).text

    assert "<b>21 stories</b>, and 1 sound-alike" in apart
    assert ">Sound-alikes and similar stories</a>" in apart
    assert "<b>22 stories</b>\n" in counted
    assert ">Similar stories</a>" in counted


def test_an_export_of_sound_alikes_holds_more_than_the_page_lists(journalist, transcribed):
    transcribed(*["The minister, Oconski, spoke."] * 25)

    export = journalist.get("/results.csv", {"q": "Okonski", "similar": 1})

    assert len(export.getvalue().splitlines()) == 1 + 25


def test_a_closed_collections_names_are_not_suggested(journalist, transcribed):
    transcribed("Puffins nest.")
    transcribed("The minister, Oconski, spoke.", into=Collection.objects.create(name="Legal"))

    assert "Oconski" not in journalist.get("/", {"q": "Okonski"}).text


def test_a_question_gets_its_best_stories_and_no_talk_of_exact_matches(journalist, archive):
    page = journalist.get("/", {"q": "Where do the puffins build their nests?"})

    assert page.context["similar"][0].story.recording == archive[2]
    assert "The best stories for your question" in page.text
    assert "No exact match" not in page.text


def test_a_question_with_a_misheard_name_gets_no_talk_of_exact_matches(journalist, transcribed):
    transcribed("Nobody knows where Oconski is.")

    page = journalist.get("/", {"q": "where is Okonski"})

    assert page.context["sound_alike"]
    assert "No exact match" not in page.text


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("who won", True),
        ("Who is Brask", True),
        ("WHO WON", True),
        ("Damage to the harbour", True),
        ("quién ganó", True),
        ("WHO vaccine", False),
        ("WHO on vaccines", False),
        ("Bank of the West", False),
        ("Juan de la Cruz", False),
        ("² ²", False),
    ],
)
def test_a_name_is_not_taken_for_a_question(typed, expected):
    assert is_question(tuple(typed.split()), ["en", "es"]) == expected


def test_a_story_with_the_words_in_one_passage_ranks_above_one_with_them_apart(transcribed):
    filler = "and then more was said " * 12
    transcribed(f"The harbour {filler} closed {filler} in winter.", title="Apart")
    transcribed(f"{filler} The harbour is closed in winter {filler}", title="Together")

    assert names(search("why was the harbour closed last winter").similar) == ["Together", "Apart"]


def test_a_story_is_found_by_its_meaning_alone(archive):
    (hit,) = search("seabird breeding season").similar

    assert hit.story.recording == archive[2]
    assert hit.reasons == ["Close in meaning"]


def test_what_resembles_nothing_finds_nothing(archive):
    assert search("quarterly mortgage derivatives").similar == []


def test_exact_matches_come_first_and_are_counted_alone(journalist, archive, transcribed):
    transcribed("The vote was lost by Marta Akonsky.")

    page = journalist.get("/", {"q": "akonsky"}).text

    assert "<b>1 story</b>, and 1 sound-alike" in page
    assert (
        page.index("<mark>Akonsky")
        < page.index("Sound-alike matches")
        < page.index("<mark>Okonsky")
    )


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
    results = search(typed, **filters)

    assert results.sound_alike + results.similar == []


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


def test_each_related_term_leaves_some_of_the_matches(journalist, archive, transcribed):
    for _ in range(2):
        transcribed("Boat crews in Tarrowick walked out, and no ship sailed from the harbour.")
    drain(Job.Kind.EMBED)

    answer = journalist.get("/api/v1/search/", {"q": "ferry crews"}).json()

    assert answer["similar"]
    assert answer["related_terms"]
    assert all(search(f"ferry crews {term}").total for term in answer["related_terms"])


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
