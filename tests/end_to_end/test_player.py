"""Where the player stops, what the address holds, and when the page follows the audio."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from tests.support.browser import time_when_playing

RECORDING = "/recordings/1/"
# A busy machine runs a timer late, so this only tells a stop from running on.
LATE = 0.5


def player(page, script):
    return page.locator("#player").evaluate(f"player => {script}")


def play(page):
    player(page, "void player.play().catch(() => {})")


def seek(page, time):
    page.wait_for_function("() => document.querySelector('#player').readyState > 0")
    player(page, f"player.currentTime = {time}")


def time_when_stopped(page):
    page.wait_for_function("() => (p => p.paused && !p.seeking)(document.querySelector('#player'))")
    return player(page, "player.currentTime")


def start_of(word):
    return float(word.get_attribute("data-start"))


def wait_for_address(page, earliest, latest):
    page.wait_for_function(
        "([a, b]) => (t => a <= t && t <= b)(Number(new URL(location).searchParams.get('t')))",
        arg=[earliest, latest],
    )


def open_and_read_cut(page, address):
    with page.expect_response("**/quotation/*") as answer:
        page.goto(address)
    return answer.value.json()


@pytest.fixture
def story(page):
    """Open the second of three stories, and give its quotation."""
    page.goto(RECORDING)
    return open_and_read_cut(page, page.locator("section h2 a").nth(1).get_attribute("href"))


def test_a_story_stops_at_its_end(page, story):
    seek(page, story["clip_end"] - 0.6)

    play(page)

    assert time_when_stopped(page) == pytest.approx(story["clip_end"], abs=LATE)


@pytest.mark.slow
def test_a_seek_past_a_story_stops_at_its_end(page, story):
    play(page)

    seek(page, story["clip_end"] + 5)

    assert time_when_stopped(page) == pytest.approx(story["clip_end"], abs=LATE)


@pytest.mark.slow
def test_a_seek_before_a_story_goes_to_its_start(page, story):
    seek(page, 1)

    page.wait_for_function("() => document.querySelector('#player').currentTime > 1")
    assert time_when_stopped(page) == pytest.approx(story["clip_start"], abs=0.5)


def test_play_at_the_end_of_a_story_starts_it_again(page, story):
    seek(page, story["clip_end"] + 5)
    time_when_stopped(page)

    play(page)

    page.wait_for_function(
        "start => Math.abs(document.querySelector('#player').soughtTo - start) < 0.5",
        arg=story["clip_start"],
    )


@pytest.mark.slow
def test_a_reload_at_the_end_of_a_story_opens_the_same_story(page, story):
    headline, last = page.locator("h1").inner_text(), start_of(page.locator("[data-start]").last)
    seek(page, story["clip_end"] + 5)
    wait_for_address(page, last, last)

    page.reload()

    expect(page.locator("h1")).to_have_text(headline)


@pytest.fixture
def linked(page):
    """Open the link of the first sentence's last two words, and give their quotation."""
    page.goto(RECORDING)
    last = page.locator("[data-stop]").first
    start = start_of(last.locator("xpath=preceding-sibling::span[1]"))
    quotation = open_and_read_cut(
        page, f"{RECORDING}?t={start}&end={last.get_attribute('data-end')}"
    )
    page.wait_for_function(
        "start => Math.abs(document.querySelector('#player').currentTime - start) < 0.002",
        arg=quotation["clip_start"],
    )
    return quotation


def test_a_quotations_link_plays_its_clip_and_stays_in_the_address(page, linked):
    play(page)

    assert time_when_stopped(page) == pytest.approx(linked["clip_end"], abs=LATE)
    assert "end" in parse_qs(urlsplit(page.url).query)


@pytest.mark.slow
def test_play_after_a_quotation_goes_on(page, linked):
    play(page)
    time_when_stopped(page)

    play(page)

    wait_for_address(page, linked["clip_end"] - 0.1, 1000)
    expect(page).not_to_have_url(re.compile("end="))


@pytest.mark.slow
def test_the_address_follows_the_playing_and_keeps_the_query(page):
    page.goto(f"{RECORDING}?q=ferry")

    play(page)

    wait_for_address(page, 0.5, 1000)
    expect(page).to_have_url(re.compile("q=ferry"))


def test_a_reload_comes_back_to_the_same_place(page):
    page.goto(RECORDING)
    seek(page, 20)
    wait_for_address(page, 20, 20)

    page.reload()

    assert time_when_stopped(page) == pytest.approx(20, abs=0.01)


@pytest.mark.slow
def test_a_held_key_does_not_flood_the_address(page):
    page.goto(RECORDING)
    page.evaluate("""() => {
        const replace = history.replaceState.bind(history);
        window.writes = 0;
        history.replaceState = (...all) => (writes++, replace(...all));
        const press = { key: "ArrowRight", bubbles: true };
        for (let n = 0; n < 50; n++) document.body.dispatchEvent(new KeyboardEvent("keydown", press));
    }""")

    reached = start_of(page.locator("[data-start]").nth(50))
    wait_for_address(page, reached - 0.01, reached + 0.01)
    assert page.evaluate("() => writes") < 10


@pytest.fixture
def resumer(page):
    """Play at a phone's width and scroll away. Give the button that follows the audio again."""
    page.set_viewport_size({"width": 380, "height": 600})
    page.goto(RECORDING)
    page.locator("[data-start]").first.click()
    time_when_playing(page)
    page.mouse.wheel(0, 5000)
    button = page.get_by_role("button", name="Follow the audio again")
    expect(button).to_be_visible()
    return button


def test_scrolling_away_pauses_following(page, resumer):
    later = start_of(page.locator(".now")) + 0.5

    page.wait_for_function("t => document.querySelector('.now').dataset.start > t", arg=later)

    expect(page.locator(".now")).not_to_be_in_viewport()


def test_a_button_resumes_following(page, resumer):
    resumer.click()

    expect(page.locator(".now")).to_be_in_viewport()
    expect(resumer).to_be_hidden()


@pytest.mark.slow
def test_a_key_resumes_following(page, resumer):
    page.keyboard.press("f")

    expect(page.locator(".now")).to_be_in_viewport()
