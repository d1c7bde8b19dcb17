"""Forms in a real browser, and across two web processes."""

import re
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from urllib.parse import urlencode, urlsplit

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.site import Site

pytestmark = pytest.mark.slow


def token_in(page):
    return {"csrfmiddlewaretoken": re.search(r'csrfmiddlewaretoken" value="(\w+)', page.text)[1]}


def send_and_leave(address, path, form, cookies):
    """As a browser does with the first click of two."""
    body, place = urlencode(form), urlsplit(address)
    head = (
        f"POST {path} HTTP/1.1\r\nHost: {place.netloc}\r\nContent-Length: {len(body)}\r\n"
        "Content-Type: application/x-www-form-urlencoded\r\n"
        f"Cookie: {'; '.join(map('='.join, cookies.items()))}\r\n\r\n"
    )
    with socket.create_connection((place.hostname, place.port)) as connection:
        connection.sendall((head + body).encode())
        # Hashing the password takes longer than this.
        connection.settimeout(0.1)
        with suppress(TimeoutError):
            connection.recv(1)


def test_clicks_that_reach_two_processes_add_one_person_and_all_show_the_password(site, tmp_path):
    (tmp_path / "data").symlink_to(site.folder / "data")
    options = "--no-demo", "--no-worker"
    with (
        Site(tmp_path, *options, alone=True, **site.settings) as other,
        httpx.Client(base_url=site.address, trust_env=False, timeout=60) as browser,
    ):

        def log_in(name, password):
            form = token_in(browser.get("/login/")) | {"username": name, "password": password}
            return browser.post("/login/", data=form).status_code

        def click(address):
            with httpx.Client(cookies=browser.cookies, trust_env=False, timeout=60) as own:
                page = own.post(f"{address}/people/", data=form, follow_redirects=True)
            return re.search(r'class="secret">(.*?)<', page.text)[1]

        log_in("admin", site.password)
        form = token_in(browser.get("/people/")) | {"username": "twice", "role": "journalist"}
        send_and_leave(site.address, "/people/", form, browser.cookies)
        with ThreadPoolExecutor() as pool:
            (password,) = set(pool.map(click, [other.address, site.address] * 2))

        assert log_in("twice", password) == 302


@pytest.fixture
def own(chromium, site):
    with chromium.new_context(base_url=site.address) as context:
        site.log_in(page := context.new_page())
        page.wait_for_url("/")
        yield page


def test_a_double_click_shows_the_password_and_a_reload_makes_no_other(own):
    own.goto("/people/")
    own.get_by_label("Username").fill("boris")
    own.get_by_role("button", name="Add").evaluate(
        "button => { button.click(); setTimeout(() => button.click(), 80); }"
    )
    expect(own.locator(".secret")).to_be_visible()
    own.locator("li", has_text="boris").get_by_role("button", name="New password").click()
    own.get_by_role("button", name="Yes, give boris a new password").click()
    expect(own.locator(".secret")).to_be_visible()

    own.reload()

    expect(own.locator(".secret")).to_have_count(0)


def test_a_form_is_sent_again_after_logging_in(own, site):
    own.goto("/account/")
    own.get_by_label("What it is for").fill("The night desk")
    own.context.clear_cookies()
    own.get_by_role("button", name="Make a token").click()
    own.get_by_label("Username").fill("admin")
    own.get_by_label("Password").fill(site.password)
    own.get_by_role("button", name="Log in").click()

    own.get_by_role("button", name="Send it").click()

    expect(own.get_by_role("cell", name="The night desk", exact=True)).to_have_count(1)


def test_a_dialog_keeps_what_was_typed_over_a_login_in_another_tab(page, own, site):
    own.goto("/recordings/1/")
    own.locator("[data-bookmark]").first.click()
    dialog = own.locator("#bookmarking")
    dialog.locator("[name=list]").fill("Overnight")
    own.context.clear_cookies(name="bnsite_session")
    own.keyboard.press("Enter")
    expect(dialog).to_contain_text("Your login has ended")
    site.log_in(other := own.context.new_page())
    other.wait_for_url("/")

    dialog.locator("[name=list]").press("Enter")

    expect(own.get_by_text("Bookmarked in Overnight")).to_be_visible()
    own.goto("/desk/")
    own.get_by_role("link", name="Overnight").click()
    own.get_by_role("link", name="Remove").click()
    own.get_by_role("button", name="Remove it").click()
    expect(own.get_by_role("link", name="Overnight")).to_have_count(0)
