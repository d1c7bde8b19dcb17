"""Two people edit one recording in their browsers."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

FIRST, SECOND = "The ring banished in the fifth of 2 nights.", "Puffins nest on the cliffs."
MAKE = f"""
from bnsite.archive.models import Collection, Recording
from tests.support.editing import rescore, spoken
collection = Collection.objects.create(name="Editing", language="en")
recording = Recording.objects.create(collection=collection, title="Edited")
rescore(recording, spoken("{FIRST} {SECOND}"), [0, 9])
print(recording.get_absolute_url())
"""
DISCARD = """
from bnsite.archive.models import Collection
from bnsite.workflows.bin import discard
discard(Collection.objects.get(name="Editing"))
"""


@pytest.fixture
def mine(site, page):
    page.goto(site.run("shell", "-v0", "-c", MAKE).stdout.strip())
    page.evaluate("() => (window.isSamePage = true)")
    yield page
    assert page.evaluate("() => window.isSamePage")
    # Other tests count on the demo alone.
    site.run("shell", "-v0", "-c", DISCARD)


@pytest.fixture
def theirs(mine):
    other = mine.context.new_page()
    other.goto(mine.url)
    yield other
    other.close()


def word(page, text):
    return page.locator("[data-start]").get_by_text(text, exact=True)


def type_over(page, first, last, text):
    ends = [word(page, one).element_handle() for one in (first, last)]
    page.evaluate("([a, b]) => getSelection().setBaseAndExtent(a, 0, b, 1)", ends)
    page.get_by_role("button", name="Correct words").click()
    page.get_by_label("What was said").fill(text)


def correct(page, first, last, text):
    type_over(page, first, last, text)
    page.keyboard.press("Enter")
    expect(page.locator(".editor")).to_have_count(0)
    expect(page.locator("section .corrected").first).to_be_visible()


def edit_story(page, number, headline, button):
    page.locator("[data-story]").nth(number).click()
    page.get_by_label("Headline").fill(headline)
    page.get_by_role("button", name=button).click()


def passages(page):
    return page.locator("section p[dir]")


def test_a_word_typed_beside_a_new_one_doubles_nothing(mine):
    correct(mine, "ring", "ring", "ring was")

    correct(mine, "banished", "banished", "vanished")

    expect(passages(mine).first).to_have_text("The ring was vanished in the fifth of 2 nights.")


def test_a_selection_across_two_stories_is_corrected_whole(mine):
    correct(mine, "nights.", "Puffins", "days. Gannets")

    expect(passages(mine)).to_contain_text(["2 days.", "Gannets nest"])


def test_the_headline_and_the_history_follow_a_correction(mine):
    correct(mine, "Puffins", "Puffins", "Gannets")

    expect(mine.get_by_role("heading", name="Gannets nest")).to_be_visible()
    expect(mine.get_by_text("History of edits (1)")).to_be_visible()


def test_saving_again_keeps_a_colleagues_other_fix(mine, theirs):
    correct(theirs, "banished", "fifth", "vanished in the theft")
    type_over(mine, "banished", "2", "varnished in the fifth of two")
    mine.keyboard.press("Enter")
    expect(mine.locator(".editor")).to_contain_text("someone typed “vanished”")

    mine.keyboard.press("Enter")

    expect(passages(mine).first).to_have_text("The ring varnished in the theft of two nights.")


def test_a_second_renaming_is_refused_and_keeps_what_was_typed(mine, theirs):
    edit_story(theirs, 1, "Birds", "Rename")
    expect(theirs.get_by_role("heading", name="Birds")).to_be_visible()

    edit_story(mine, 1, "Seabirds", "Rename")

    expect(mine.locator("#story-edit")).to_contain_text("someone renamed this story “Birds”")
    expect(mine.get_by_label("Headline")).to_have_value("Seabirds")


def test_a_headline_typed_before_a_split_is_kept(mine):
    word(mine, "fifth").click()

    edit_story(mine, 0, "Ring stolen", "Split at the chosen word")

    expect(mine.locator("section h2")).to_contain_text(["Ring stolen", "of 2 nights", "Puffins"])


def test_words_being_typed_outlast_another_save(mine):
    type_over(mine, "banished", "banished", "vanished")

    edit_story(mine, 1, "Birds", "Rename")

    expect(mine.get_by_role("heading", name="Birds")).to_be_visible()
    expect(mine.get_by_label("What was said")).to_have_value("vanished")
    mine.get_by_label("What was said").press("Escape")


def test_an_edit_is_undone_from_the_history(mine):
    correct(mine, "banished", "banished", "vanished")
    mine.get_by_text("History of edits").click()

    mine.get_by_role("button", name="Undo").press("Enter")

    expect(passages(mine).first).to_have_text(FIRST)
    expect(mine.locator("#history tr").first).to_contain_text("Undid: Corrected “banished”")


def test_the_keys_still_move_through_the_words_after_a_correction(mine):
    mine.keyboard.press("c")
    mine.get_by_label("What was said").fill(FIRST.replace("banished", "vanished"))
    mine.keyboard.press("Enter")
    expect(word(mine, "vanished")).to_be_visible()

    mine.keyboard.press("ArrowRight")

    expect(mine.locator(".now")).to_have_text("ring")


def test_going_back_shows_an_edit_that_was_made_on_the_storys_page(theirs):
    theirs.get_by_role("heading", name="Puffins nest").get_by_role("link").click()
    expect(theirs.get_by_role("heading", name="Related stories")).to_be_visible()
    correct(theirs, "Puffins", "Puffins", "Gannets")

    theirs.go_back()

    expect(passages(theirs)).to_contain_text(["The ring", "Gannets nest"])
