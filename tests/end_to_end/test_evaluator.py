import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import time_when_playing

# These wait for the demo's comparison of two models.
pytestmark = pytest.mark.slow


@pytest.fixture
def report(page, compared):
    page.goto("/reports/")
    page.get_by_role("link", name="Two models").click()
    expect(page.locator(".verdict")).to_contain_text("word error rate")
    return page


def drawn(page, name):
    chart = page.locator(f"[data-chart={name}]")
    chart.scroll_into_view_if_needed()
    expect(chart.locator(".point, .hm").first).to_be_attached()
    return chart


def test_a_bar_leads_to_a_recording_its_aligned_words_and_the_sound_of_an_error(report):
    expect(report.get_by_role("link", name="wav2vec2-base-960h time-rescoring")).to_be_visible()

    drawn(report, "wer").locator(".point").nth(11).click(force=True)
    with report.expect_navigation():
        report.locator("tbody a").first.click()
    error = report.locator(".aligned button").last
    error.click()

    expect(report.locator("select")).to_have_count(2)
    assert time_when_playing(report) == pytest.approx(
        float(error.get_attribute("data-time")) - 0.8, abs=0.05
    )


@pytest.mark.parametrize(
    ("name", "address"),
    [
        ("recordings", r"recordings/\d+/\?a="),
        ("speed", r"recordings/\?a="),
        ("confusions", r"recordings/\?a="),
        ("boundaries", r"recordings/\?segmenter="),
        ("timeline", r"recordings/\d+/"),
        ("retrieval", r"recordings/\?a="),
    ],
)
def test_every_chart_drills_down(report, name, address):
    points = drawn(report, name).locator(".cartesianlayer .point")
    tallest = max(points.all(), key=lambda point: point.bounding_box()["height"])

    with report.expect_response(lambda response: re.search(address, response.url)) as answer:
        tallest.click(force=True)

    assert answer.value.status == 200


def test_a_wider_tolerance_lifts_the_floor(report):
    drawn(report, "boundaries")
    floor = report.locator("tr", has_text="evenly spaced").first.locator("[data-measure=f]")
    scores = []
    for key, shown in (("Home", "1 s"), ("End", "30 s")):
        report.get_by_label("Tolerance").press(key)
        expect(report.locator("output")).to_have_text(shown)
        scores.append(float(floor.text_content()))

    assert scores[0] < scores[1] == 1


def test_the_exported_page_draws_its_charts_with_no_site(report, tmp_path):
    with report.expect_download() as download:
        report.get_by_role("link", name="HTML").click()
    download.value.save_as(tmp_path / "report.html")
    alone = report.context.browser.new_page(offline=True)

    alone.goto((tmp_path / "report.html").as_uri())

    for name in ("wer", "weight", "phones", "boundaries"):
        drawn(alone, name)
    alone.close()


def test_the_page_behind_a_bar_follows_the_slider_and_back_keeps_it(report):
    drawn(report, "boundaries")
    report.get_by_label("Tolerance").press("End")
    report.get_by_text("The figures", exact=True).click()

    report.get_by_role("link", name="evenly spaced").first.click()

    expect(report.get_by_text("Matched within 30 s")).to_be_visible()
    expect(report.locator("tfoot b")).to_have_text("1.00")
    report.go_back()
    drawn(report, "boundaries")
    expect(report.locator("output")).to_have_text("30 s")
