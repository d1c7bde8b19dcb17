"""Facets, trends and exports: the figures that journalists publish."""

import csv
import io
from datetime import date

import pytest

from bnsite.archive.models import Collection, Recording, Story
from bnsite.search import index
from bnsite.search.facets import facets
from tests.support.searching import search

STORM, OTHER = "A storm hit Tarrowick.", "Prices rose a lot in the shops of the north this week."


@pytest.fixture(autouse=True)
def _archive(transcribed):
    transcribed(STORM, OTHER, channel="One", date=date(2024, 1, 5))
    transcribed(STORM, STORM, channel="Two", date=date(2024, 1, 20))
    transcribed(OTHER, channel="One", date=date(2024, 3, 1))
    transcribed("=Storms hit Tarrowik.", title="@undated")
    transcribed(
        STORM, channel="Secret", date=date(2024, 2, 1), into=Collection.objects.create(name="Legal")
    )


def counts(found):
    return {title: {v.label: v.count for v in values} for title, values in found.items()}


def rows(response):
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))


def test_facets_count_exact_matches_that_the_user_may_see(journalist):
    assert counts(journalist.get("/?q=storm").context["facets"]) == {
        "Date": {"20 January 2024": 2, "5 January 2024": 1},
        "Collection": {"Evening news": 4},
        "Channel": {"Two": 2, "One": 1},
        "Language": {"English": 4},
    }


def test_a_names_count_is_whole_however_the_index_is_divided(transcribed):
    for batch in range(3):
        recording = transcribed(*["Flood."] * 120)
        for n, story in enumerate(recording.stories.all()):
            names = [f"Local {batch} {n // 3 + extra * 100}" for extra in range(5)]
            names += ["Brask"] * (batch == 0 or n == 0)
            Story.objects.filter(pk=story.pk).update(names={"people": names})
        index.catch_up()

    assert counts(facets(search("flood")))["Names"]["Brask"] == 122
    assert search("flood", name=("Brask",)).total == search("name:brask").total == 122


def test_a_period_without_recordings_is_a_gap_and_one_without_matches_a_zero(journalist):
    trend = journalist.get("/trends/", {"query": ["tarrowick"], "period": "month"}).context["trend"]

    assert trend.periods[1] == (date(2024, 2, 1), date(2024, 2, 29))
    assert trend.series[0].stories == [3, None, 0]
    assert trend.series[0].airtime_share == [pytest.approx(12 / 24), None, 0]
    assert trend.totals[0].stories == 3
    assert trend.totals[0].sound_alike == 1


def test_a_trend_goes_by_query_and_channel(journalist):
    asked = {"query": ["storm", "prices"], "period": "month", "by_channel": "on"}

    table = {}
    for row in rows(journalist.get("/trends.csv", asked)):
        table.setdefault((row["query"], row["channel"]), []).append(row["stories"])

    assert table == {
        ("storm", "One"): ["1", "", "0"],
        ("storm", "Two"): ["2", "", ""],
        ("prices", "One"): ["1", "", "1"],
        ("prices", "Two"): ["0", "", ""],
    }
    assert journalist.get("/trends/", asked).context["trend"].totals[0].undated == 1


def test_an_export_has_a_row_for_each_counted_story(journalist):
    table = rows(journalist.get("/results.csv", {"q": "tarrowick", "sort": "oldest"}))

    assert [(row["match"], row["date"]) for row in table] == [
        ("exact", "2024-01-05"),
        ("exact", "2024-01-20"),
        ("exact", "2024-01-20"),
    ]


def test_browsing_goes_from_one_recorded_day_to_the_next(journalist):
    page = journalist.get("/browse/", {"day": "2024-01-20"})

    assert [channel for channel, _ in page.context["schedule"]] == ["Two"]
    assert page.context["before"] == date(2024, 1, 5)
    assert page.context["after"] == date(2024, 3, 1)


def test_a_day_that_reads_two_ways_is_not_guessed(journalist):
    assert (
        "may be 1 February 2024 or 2 January 2024" in journalist.get("/browse/?day=1/2/2024").text
    )


def test_the_stories_that_are_not_counted_are_exported_apart_and_hold_no_formula(journalist):
    table = rows(journalist.get("/results.csv", {"q": "tarrowick", "similar": 1}))

    assert [row["match"] for row in table] == ["sound-alike"]
    assert table[0]["recording"] == "'@undated"
    assert table[0]["passage"][:3] == "'=S"


def test_every_channel_can_be_chosen(journalist, transcribed):
    for number in range(12):
        transcribed("Puffins nest.", channel=f"Radio {number}")

    page = journalist.get("/", {"q": "puffins"}).text

    assert all(f"channel=Radio+{number}" in page for number in range(12))


def test_each_point_of_a_trend_by_channel_counts_the_stories_that_it_opens(journalist, transcribed):
    for channel in ("", "Radio North", "Radio North", "Radio North East"):
        transcribed("Puffins nest.", channel=channel, date=date(2024, 1, 5))

    asked = {"query": "puffins", "by_channel": "on", "period": "year"}
    trend = journalist.get("/api/v1/search/trends/", asked).json()

    for series in trend["series"]:
        narrowing = {"channel": series["channel"], "no_channel": not series["channel"]}
        opened = journalist.get("/api/v1/search/", {"q": "puffins"} | narrowing).json()
        assert series["stories"] == [opened["count"]]
    assert [one["stories"] for one in trend["series"] if not one["channel"]] == [[1]]


def test_a_trend_says_how_many_channels_it_leaves_out(journalist, transcribed, monkeypatch):
    monkeypatch.setattr("bnsite.search.trends.MOST_CHANNELS", 2)
    for channel in "AAABBCD":
        transcribed("Puffins nest.", channel=channel, date=date(2030, 1, 5))

    page = journalist.get(
        "/trends/", {"query": "puffins", "by_channel": "on", "since": "2030-01-01"}
    )

    assert [(s.channel, s.stories) for s in page.context["trend"].series] == [
        ("A", [3]),
        ("B", [2]),
    ]
    assert "2 channels with the fewest stories are left out" in page.text


def test_undated_channels_crowd_none_out_of_a_trend(journalist, transcribed, monkeypatch):
    monkeypatch.setattr("bnsite.search.trends.MOST_CHANNELS", 2)
    for channel in "AABB":
        transcribed("Puffins nest.", channel=channel)
    transcribed("Puffins nest.", channel="One", date=date(2024, 1, 5))

    asked = {"query": "puffins", "by_channel": "on", "period": "year"}
    trend = journalist.get("/api/v1/search/trends/", asked).json()

    assert {one["channel"]: one["stories"] for one in trend["series"]} == {"One": [1], "Two": [0]}


def test_a_refused_search_keeps_its_dates_to_be_mended(journalist):
    page = journalist.get("/", {"q": "storm", "since": "2024-03-01", "until": "2024-01-01"}).text

    assert "The first date is after the last" in page
    assert 'name="since" form="search" value="2024-03-01"' in page
    assert 'name="until" form="search" value="2024-01-01"' in page


def test_a_trend_with_nothing_to_draw_says_why(journalist, transcribed):
    asked = {"query": "puffins", "since": "2030-01-01", "measure": "airtime"}
    assert (
        "Nothing here was broadcast between those dates" in journalist.get("/trends/", asked).text
    )

    captions = transcribed("Puffins nest.", "Storm at sea, again and again.", date=date(2030, 1, 5))
    Recording.objects.filter(pk=captions.pk).update(original="")
    index.rebuild()
    assert journalist.get("/trends/", asked).context["trend"].series[0].airtime_share == [0.25]
    assert "A gap is a day with no airtime" in journalist.get("/trends/", asked).text

    Recording.objects.filter(pk=captions.pk).update(duration=None)
    index.rebuild()
    assert "they have no airtime" in journalist.get("/trends/", asked).text
