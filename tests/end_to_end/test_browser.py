"""The site as people use it: a real server, worker, model and browser."""

import pytest
from playwright.sync_api import expect

from tests.support import media
from tests.support.browser import PATIENCE, time_when_playing
from tests.support.media import MATERIAL
from transcription.audio import RATE


def test_progress_came_over_the_socket(page):
    assert any('"running"' in frame for frame in page.frames_heard)


def test_a_hit_plays_from_within_a_second_of_its_words(page):
    said_at = media.phrase_spans("tuesday-evening")[4][0] / RATE
    page.goto("/")
    page.get_by_label("Words to find").fill("hours of talks")
    with page.expect_navigation():
        page.keyboard.press("Enter")

    page.locator(".snippet").first.click()

    # The phrase is "after eleven hours of talks", and its first two words take half a second.
    assert time_when_playing(page) == pytest.approx(said_at + 0.5, abs=1)
    expect(page.get_by_role("status")).to_contain_text("1 story")


def test_the_transcript_seeks_on_a_click_and_follows_the_audio(page):
    page.goto("/recordings/3/")
    word = page.locator("[data-start]", has_text="astronomers")

    word.click()

    assert time_when_playing(page) == pytest.approx(
        float(word.get_attribute("data-start")), abs=0.1
    )
    expect(page.locator(".stories [aria-current]")).to_contain_text("comet")
    page.wait_for_function("() => document.querySelector('.now').textContent == 'comet'")


def test_a_story_is_split_at_a_clicked_word_and_drawn_on_the_timeline(page):
    page.goto("/recordings/3/")
    expect(page.locator(".timeline line:not(.playhead)")).to_have_count(2)
    page.locator("[data-start]", has_text="emergency").click()

    page.locator("[data-story]").nth(1).click()
    page.get_by_role("button", name="Split at the chosen word").click()

    expect(page.locator(".transcript section")).to_have_count(4)
    expect(page.locator(".timeline line:not(.playhead)")).to_have_count(3)


def test_uploaded_text_trains_a_model_whose_page_draws_its_curve(page):
    page.goto("/collections/1/texts/")
    page.get_by_label("Files").set_input_files(MATERIAL / "articles.jsonl")
    page.get_by_role("button", name="Upload and train").click()

    expect(page.locator(".chart .scatterlayer .trace")).to_have_count(3, timeout=PATIENCE)
