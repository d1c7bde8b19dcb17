import re

import pytest
from playwright.sync_api import expect

from tests.support import media
from tests.support.browser import time_when_playing
from tests.support.services import eventually
from transcription.audio import RATE

TUESDAY_EVENING = "/recordings/3/"


def word(page, text):
    return page.locator("[data-start]", has_text=text).first


def drag_over(page, first, last):
    first.scroll_into_view_if_needed()
    start, end = first.bounding_box(), last.bounding_box()
    page.mouse.move(start["x"] + 1, start["y"] + 8)
    page.mouse.down()
    page.mouse.move(end["x"] + end["width"] - 1, end["y"] + 8, steps=4)
    page.mouse.up()


def quote_name(page, address):
    """Select "Marta Okonsky" with the mouse, and return the quotation's box."""
    page.goto(address)
    drag_over(page, word(page, "Marta"), word(page, "Okonsky"))
    page.get_by_role("button", name="Quote or clip").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    return page.locator("#citation")


@pytest.fixture
def okonsky(page):
    """The address of a story that names her."""
    page.goto('/?q="Marta Okonsky"')
    return page.locator(".results h2 a").first.get_attribute("href")


def test_a_half_remembered_name_is_found_by_its_sound(page):
    page.goto("/")
    page.get_by_label("Words to find").fill("Marta Oconsky")
    page.get_by_label("From").fill("2024-03-01")
    page.get_by_label("To", exact=True).fill("2024-05-31")

    with page.expect_navigation():
        page.keyboard.press("Enter")

    expect(page.locator(".suggestion")).to_contain_text("Marta Okonsky")
    expect(page.locator(".why").first).to_contain_text(
        "“Marta Okonsky” sounds like “Marta Oconsky”"
    )


@pytest.mark.slow
def test_a_result_opens_on_the_words_that_it_played(page):
    page.goto("/?q=Marta+Oconsky")
    page.locator(".snippet").first.click()
    heard_from = time_when_playing(page)

    page.locator(".results h2 a").first.click()

    name = page.locator("span.hit").first
    assert float(name.get_attribute("data-start")) == pytest.approx(heard_from + 0.4, abs=0.05)


def test_a_quotation_gives_its_speaker_and_source_and_is_unchecked_until_vouched_for(page, okonsky):
    citation = quote_name(page, okonsky)
    expect(citation).to_have_value(
        re.compile(r".+: “Marta Okonsky.*\n.*Radio Velmora, \d March 2024.*at 0:.*not checked")
    )

    page.get_by_role("button", name="I have checked every word").click()

    expect(citation).not_to_have_value(re.compile("not checked"))


def test_a_copied_quotation_links_back_to_its_words(page, okonsky):
    citation = quote_name(page, okonsky)

    page.get_by_role("button", name="Copy the quotation").click()

    expect(page.get_by_text("Copied.")).to_be_visible()
    copied = page.evaluate("() => navigator.clipboard.readText()")
    assert copied == citation.input_value()
    page.goto(copied.splitlines()[-1])
    expect(page.locator("#selected")).to_have_text("2 words selected")


def test_a_quotation_downloads_as_a_clip(page, okonsky):
    quote_name(page, okonsky)

    with page.expect_download() as download:
        page.get_by_role("link", name="MP3").click()

    assert 0.6 < len(media.samples_of(download.value.path())) / RATE < 2


def test_the_current_sentence_runs_to_the_end_that_the_server_marked(page):
    page.goto("/recordings/1/")
    words = page.locator("[data-start]")
    words.nth(1).evaluate("word => (word.textContent = 'U.S.')")
    words.evaluate_all("all => all.forEach((word, n) => word.toggleAttribute('data-stop', n == 4))")

    with page.expect_response("**/quotation/*") as answer:
        page.keyboard.press("q")

    assert len(answer.value.json()["text"].split()) == 5


def test_words_are_corrected_in_place_by_keyboard_and_reach_search(page):
    page.goto(f"{TUESDAY_EVENING}?t=4.5")
    page.keyboard.press("c")
    expect(page.get_by_label("What was said")).to_have_value("The ferry strike is over.")
    page.get_by_label("What was said").fill("The hovercraft strike is over.")
    page.keyboard.press("Enter")

    # Another test may have vouched for later words of this story.
    expect(page.locator("section .corrected").first).to_have_text("hovercraft")
    expect(page.locator("section").first).to_contain_text("The hovercraft strike is over.")
    page.goto("/?q=hovercraft")
    expect(page.locator("mark")).to_have_text("hovercraft")


def test_keys_step_through_the_hits_and_change_the_speed(page):
    page.goto(f"{TUESDAY_EVENING}?q=comet")
    hits = page.locator("span.hit")
    expect(page.locator(".timeline .hit")).to_have_count(hits.count())

    for key in "n+":
        page.keyboard.press(key)

    assert time_when_playing(page) == pytest.approx(
        float(hits.first.get_attribute("data-start")) - 0.4, abs=0.05
    )
    assert page.evaluate("() => document.querySelector('audio').playbackRate") == 1.25
    expect(page.locator("#hit-count")).to_have_text(f"1 of {hits.count()}")


def test_a_click_on_a_trend_opens_those_stories(page):
    page.goto("/?q=railway")
    page.get_by_role("link", name="Trend", exact=True).click()

    page.locator(".scatterlayer .point").first.click(force=True)

    expect(page.locator(".chip.on")).to_have_text(["From 4 March 2024 ×", "To 4 March 2024 ×"])
    expect(page.locator("mark").first).to_contain_text("railway")


def test_a_bookmark_leads_back_to_its_story_and_on_to_related_ones(page):
    page.goto("/?q=ferry&sort=oldest")
    page.get_by_role("button", name="Bookmark").first.click()
    page.get_by_label("Add to the list").fill("Strikes")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Bookmarked in Strikes")).to_be_visible()

    page.get_by_role("button", name="Save this search").click()
    page.get_by_role("link", name="Strikes").click()
    page.locator(".results h2 a").click()

    expect(page.locator(".results li")).to_contain_text(["5 March 2024"])


def test_a_voice_is_named_in_one_bulletin_and_suggested_in_another(page):
    page.goto("/recordings/2/")

    page.get_by_role("button", name="Speaker 2").click()
    page.get_by_label("Who is speaking?").fill("Jon Aldane")
    page.get_by_role("button", name="Save the name").click()

    expect(page.get_by_role("button", name="Jon Aldane")).to_be_visible()
    suggested = page.get_by_role("link", name="Jon Aldane (suggested)")
    eventually(lambda: page.goto("/?q=speaker:aldane") and suggested.count(), 240)
    suggested.click()
    expect(page.get_by_role("heading", name="The central bank")).to_be_visible()


@pytest.mark.slow
def test_after_back_the_order_and_the_switch_agree_with_the_list(page):
    page.goto("/?q=ferry")
    order, switch = page.get_by_label("Order"), page.get_by_label("Count sound-alikes")
    with page.expect_navigation():
        order.select_option("oldest")
    with page.expect_navigation():
        switch.click()

    page.go_back()
    # The browser restores a form's choices a moment after the page is shown.
    page.wait_for_timeout(300)
    expect(switch).not_to_be_checked()
    expect(order).to_have_value("oldest")

    page.go_back()
    page.wait_for_timeout(300)
    expect(order).to_have_value("")
