import itertools

import pytest
from playwright.sync_api import expect

from tests.support import media
from tests.support.browser import PATIENCE


def new_collection(page, name):
    page.goto("/collections/")
    page.get_by_label("Name:", exact=True).fill(name)
    with page.expect_navigation():
        page.get_by_role("button", name="Create").click()


@pytest.fixture
def quiet_night(tmp_path):
    return media.write(tmp_path / "quiet night.wav", media.silence(2))


def send_folder(page, folder):
    page.get_by_label("Or a folder").set_input_files(folder)
    expect(page.get_by_text("No speech was found")).to_be_visible(timeout=PATIENCE)


@pytest.mark.slow
def test_a_file_arrives_in_spite_of_a_lost_connection(page, tmp_path):
    # Three slices.
    media.write(tmp_path / "long night.wav", media.silence(100), rate=96000)
    new_collection(page, "Tapes")
    offsets, turns = [], itertools.count()

    def lose_the_second(route):
        if "offset=0" not in route.request.url:
            offsets.append(route.request.url.split("=")[-1])
            if not next(turns):
                return route.abort()
        return route.continue_()

    page.route("**/slice/*", lose_the_second)
    send_folder(page, tmp_path)
    page.unroute("**/slice/*")

    assert offsets == ["8388608", "8388608", "16777216"]


@pytest.mark.slow
def test_a_file_that_is_not_sound_is_named(page, tmp_path):
    (tmp_path / "notes.dat").write_text("Not sound. " * 50)
    new_collection(page, "Notes")

    page.get_by_label("Or a folder").set_input_files(tmp_path)

    refusal = page.get_by_text("notes.dat: The file is not audio or video")
    expect(refusal).to_be_visible(timeout=PATIENCE)


@pytest.mark.slow
def test_a_spreadsheet_in_a_folder_waits_to_be_told_how_its_dates_read(page, api, quiet_night):
    sheet = "File;Date;Channel\nquiet night.wav;03/04/2024;ETV\n"
    quiet_night.with_name("list.csv").write_text(sheet)
    new_collection(page, "Listed")
    send_folder(page, quiet_night.parent)
    api.drain()
    page.goto("/jobs/")
    page.get_by_role("link", name="list.csv").first.click()
    expect(page.get_by_role("button", name="Apply")).to_be_disabled()

    page.get_by_label("Read 01/02/2024 as").select_option("day-first")
    page.get_by_role("button", name="Preview again").click()
    page.get_by_role("button", name="Apply").click()

    expect(page.get_by_text("3 April 2024 · ETV")).to_be_visible()


@pytest.mark.slow
def test_dropped_captions_go_to_the_recording_that_they_came_with(page, api, tmp_path):
    new_collection(page, "Sixes")
    sixes = page.url.split("/")[-2]
    api.send("PATCH", f"collections/{sixes}/", json={"trusts_captions": True})
    captions = tmp_path / "six.en.srt"
    captions.write_text("1\n00:00:00,100 --> 00:00:01,000\nTuesday.\n")

    for count, others in enumerate(([], [captions]), 1):
        sound = media.write(tmp_path / "six.wav", media.silence(1 + count))
        page.locator("#files").set_input_files([sound, *others])
        expect(page.get_by_role("link", name="six", exact=True)).to_have_count(
            count, timeout=PATIENCE
        )
    api.drain()

    rows = api.rows(f"recordings/?collection={sixes}")
    words = [api.get(f"recordings/{row['id']}/words/") for row in rows]
    assert [[word["text"] for word in own] for own in words] == [["Tuesday."], []]


@pytest.mark.slow
def test_a_removed_recording_is_brought_back_from_the_bin(page, quiet_night):
    new_collection(page, "Second thoughts")
    send_folder(page, quiet_night.parent)
    page.get_by_label("Choose quiet night").check()
    for _ in range(2):
        page.get_by_role("button", name="Remove").click()

    page.goto("/bin/")
    page.get_by_role("button", name="Bring back").click()

    expect(page.get_by_text("quiet night is back")).to_be_visible()


@pytest.mark.slow
def test_the_api_page_lists_the_routes_and_tries_one(page):
    page.goto("/api/v1/")

    page.locator("[data-tag=users]").click()
    page.get_by_role("button", name="GET /api/v1/users/me/").first.click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()

    expect(page.locator(".live-responses-table")).to_contain_text('"admin"')
