from datetime import date

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bnsite.search.syntax import QueryError
from tests.support.searching import marked, search

STORIES = {
    "a": ("The ferry strike is over. Crews won twenty five percent more pay.", "BBC One", date(2024, 3, 4)),
    "b": ("A strike stopped 20 ferries and cost $2,000,000 in 2015.", "BBC Two", date(2024, 5, 1)),
    "c": ("Inflation fell to two point five percent, the seventh fall since twenty fifteen.", "ERR", date(2023, 1, 9)),
    "d": ("Twenty puffins nest near the university's high-speed line.", "", None),
}  # fmt: skip


@pytest.fixture
def found(transcribed):
    for name, (text, channel, day) in STORIES.items():
        transcribed(text, title=name, channel=channel, date=day)
    return lambda *a, **k: "".join(h.story.recording.title for h in search(*a, **k).page())


def test_each_form_of_query_finds_just_its_stories(found):
    expected = {
        "ferry strike": "ab",
        '"ferry strike"': "a",
        '"ferries"': "b",
        '"is over crews won"': "a",
        '"university"': "d",
        "ferry AND crews": "a",
        "puffins OR inflation": "cd",
        "ferry crews OR puffins": "ad",
        "ferry (crews OR puffins)": "a",
        "ferry NOT crews": "b",
        "ferry -crews": "b",
        "NOT ferry": "cd",
        "NOT NOT crews": "a",
        "-(ferry OR puffins)": "c",
        'strike -"ferry strike"': "b",
        "high-speed": "d",
        "speed-high": "",
        "ferry NEAR/2 strike": "ab",
        "ferry NEAR/1 strike": "a",
        '"pay crews"~5': "a",
        '"pay crews"~3': "",
        "inflatio*": "c",
        '"ferry str*"': "a",
        "20": "bd",
        "twenty": "bd",
        "twenty five": "a",
        "25%": "a",
        "2015": "bc",
        "2.5": "c",
        "7th": "c",
        '"two million"': "b",
        "title:strike": "b",
        "title:(over OR puffins)": "d",
        "channel:bbc": "ab",
        'Channel:"bbc two" strike': "b",
        'channel:"bbc"': "",
        'channel:"bbc t*"': "b",
        "channel:b*": "ab",
        "channel:*": "abc",
        'collection:"evening"': "",
        'collection:"evening news"': "abcd",
        "twenty five NEAR/1 more": "a",
        "NOT twenty five": "bcd",
        "fift*": "c",
        "twen*": "abcd",
        "7*": "",
        '"ferry * is"': "a",
        '"ferry * over"': "",
        "???": "",
        "strike -channel:two": "a",
        "collection:evening language:English": "abcd",
        "collection:morning": "",
        "date:2024": "ab",
        "date:2023-01-09..2024-03": "ac",
        "date:2024-04..": "b",
        "date:puffins": "d",
        '"ferry strike': "a",
        "((ferry) crews))": "a",
        "crews AND": "a",
        "OR crews OR": "a",
        "AND": "b",
        "*": "abcd",
    }
    assert {typed: "".join(sorted(found(typed))) for typed in expected} == expected


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("date:2024-02-30", "There is no date 2024-02-30"),
        ("date:2024-13", "There is no date 2024-13"),
        ("date:2024..2023", "ends before it starts"),
        ("date:04/03/2024", "year first"),
        ("ferry NEAR/101 pay", "at most 100 words apart"),
        ("ferry NEAR NOT pay", "Each side of NEAR"),
        ("ferry NEAR (pay -crews)", "Each side of NEAR"),
        ("channel:bbc NEAR pay", "Each side of NEAR"),
        ("fer*y", "can only end a word"),
        ("(" * 499 + "a", "at most 12 deep"),
    ],
)
def test_a_query_with_no_true_count_is_refused_with_the_reason(journalist, found, typed, reason):
    for address in ("/", "/trends/", "/results.csv", "/api/v1/search/"):
        page = journalist.get(address, {"q": typed, "query": typed})
        assert page.status_code == 400
        assert reason in page.text


@pytest.mark.parametrize(
    "spellings",
    [
        ["UK", "U.K.", "u k", "U. K.", "uk's"],
        ["defence", "defense", "DEFENCE"],
        ["Ødegård", "odegard", "ODEGARD"],
        ["résumé", "resume"],
        ["Straße", "strasse"],
        ["twelve", "12", "Twelve"],
    ],
)
def test_each_spelling_finds_all_the_others(transcribed, spellings):
    transcribed(*(f"Then a {spelling} came." for spelling in spellings), "Then nothing came.")
    queries = [form.format(one) for one in spellings for form in ("{}", '"{} came"')]

    assert {typed: search(typed).total for typed in queries} == dict.fromkeys(
        queries, len(spellings)
    )


def test_a_prefix_finds_all_that_its_word_does(transcribed):
    transcribed("Twelve ships.", "Then 12 ships.", "The defence.", "The defense.", "In 2012.")

    assert [search(typed).total for typed in ("twel*", '"twel* ships"', "defenc*")] == [2, 2, 2]


def test_the_country_is_not_the_pronoun(transcribed):
    transcribed("The US voted.", "The U.S. voted.", "A u s vote.", "Join us later.")

    assert [search(typed).total for typed in ("US", "U.S.", "us", '"join us"')] == [3, 3, 4, 1]


def test_the_passages_show_the_rarest_word_first(transcribed):
    filler = "and so on " * 15
    transcribed(f"Storm at sea, {filler} storm at sea, {filler} puffins.", "Storm at sea.")

    (hit,) = search("storm sea puffins").page()

    assert [snippet.marked for snippet in hit.snippets] == [["puffins."], ["Storm", "sea,"]]


def test_either_order_by_date_puts_unknown_dates_last(found):
    assert found(sort="newest") == "bacd"
    assert found(sort="oldest") == "cabd"
    assert found(since=date(2024, 3, 4), until=date(2024, 3, 4)) == "a"


def test_a_number_is_marked_in_the_words_that_say_it(found):
    assert marked(search("25").page()[0]) == ["twenty", "five"]


PIECES = [*'"()*:-~\\^[].$', " ", " ", "AND", "OR", "NOT", "NEAR/", "3", "title:", "date:", "name:"]
PIECES += [
    "collection:",
    "language:",
    "ferry",
    "twenty",
    "2024",
    "é",
    "新",
    "\u202e🙂",
    "½",
    "٣",
    "ﷺ",
]


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8", min_codepoint=1), max_size=12)
)
def test_whatever_is_typed_is_answered_or_refused_with_a_reason(journalist, found, pieces):
    page = journalist.get("/", {"q": "".join(pieces)})

    assert page.status_code == 200 or isinstance(page.context["fault"], QueryError)


@pytest.mark.parametrize("typed", ["NOT " * 120, "a NEAR " * 70, "9" * 500, "a* " * 160, "x" * 500])
def test_the_longest_queries_are_answered(journalist, found, typed):
    assert journalist.get("/", {"q": typed}).status_code == 200
