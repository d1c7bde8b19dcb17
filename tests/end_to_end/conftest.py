"""The demo as people use it: a real server, worker, models and browser."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browser import NOTE_SEEKS, PATIENCE
from tests.support.services import eventually
from tests.support.site import Api, Site


def breaks_policy(line):
    # As it loads, Plotly tries to add the styles of its maps, which no page needs.
    is_plotlys = line.location["url"].endswith("plotly.min.js") and "inline style" in line.text
    return "Content Security" in line.text and not is_plotlys


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site"), "--no-demo") as running:
        yield running


@pytest.fixture(scope="package")
def api(site):
    return Api(site, site.token())


@pytest.fixture(scope="package")
def chromium(program):
    browser_path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=browser_path)


@pytest.fixture(scope="package")
def _window(chromium, site, api):
    rights = ["clipboard-read", "clipboard-write"]
    page = chromium.new_context(base_url=site.address, permissions=rights).new_page()
    page.add_init_script(NOTE_SEEKS)
    page.faults, page.frames_heard = [], []
    ours = (site.address, "data:", "blob:")
    page.on("pageerror", lambda error: page.faults.append(error))
    page.on("console", lambda line: breaks_policy(line) and page.faults.append(line.text))
    page.on("request", lambda r: r.url.startswith(ours) or page.faults.append(r.url))
    page.on("websocket", lambda ws: ws.on("framereceived", lambda f: page.frames_heard.append(f)))
    site.log_in(page)

    page.get_by_role("button", name="Load the demo").click()
    # It takes longer than all the rest, and only tests that use `compared` need it.
    (comparison,) = eventually(lambda: api.rows("jobs/?kind=compare"))
    api.post(f"jobs/{comparison['id']}/steer/", action="cancel")
    expect(page.get_by_text("3 stories")).to_have_count(4, timeout=PATIENCE)
    api.drain()
    yield page
    page.context.close()


@pytest.fixture(scope="package")
def compared(_window, api):
    """Have the demo's comparison of two models made."""
    (comparison,) = api.rows("jobs/?kind=compare")
    api.post(f"jobs/{comparison['id']}/steer/", action="retry")
    api.drain()


@pytest.fixture
def page(_window):
    _window.set_viewport_size({"width": 1280, "height": 800})
    _window.emulate_media(color_scheme="light")
    _window.faults.clear()
    yield _window
    assert _window.faults == []
