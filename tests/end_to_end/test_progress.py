"""How a live page treats its socket. The server's side is in tests/bnsite/test_sockets.py."""

import json

import pytest
from playwright.sync_api import expect

from bnsite.web.sockets import FORBIDDEN

MINUTE = 60_000
# Counts the sockets that the page opens and sees closed, and the times that it fetches itself.
COUNT = """
window.counts = {opened: 0, heard: 0, closed: [], fetched: 0};
window.WebSocket = class extends WebSocket {
  constructor(address) {
    super(address);
    counts.opened++;
    window.socket = this;
    this.addEventListener("message", () => counts.heard++);
    this.addEventListener("close", ({ code }) => counts.closed.push(code));
  }
};
const plainFetch = fetch;
window.fetch = (...call) => (counts.fetched++, plainFetch(...call));
"""


@pytest.fixture
def live(page, site, api):
    """The demo's page, in a login of its own and with a clock that the test can wind on."""
    api.drain()
    with page.context.browser.new_context(base_url=site.address) as context:
        own = context.new_page()
        site.log_in(own)
        own.add_init_script(COUNT)
        own.clock.install()
        own.goto("/collections/1/")
        own.wait_for_function("() => counts.heard")
        yield own


def hear(page, **job):
    message = json.dumps({"type": "jobs", "jobs": [{"id": 10**6, "state": "running", **job}]})
    page.evaluate("data => socket.dispatchEvent(new MessageEvent('message', {data}))", message)


@pytest.mark.slow
def test_a_page_stops_reconnecting_after_a_logout_in_another_tab(live):
    other = live.context.new_page()
    other.goto("/")
    other.get_by_role("button", name="Log out").click()
    expect(other.get_by_label("Username")).to_be_visible()
    live.wait_for_function("() => counts.closed.length")

    live.clock.fast_forward(MINUTE)
    live.wait_for_function("() => counts.closed.length == 2")
    live.clock.fast_forward(10 * MINUTE)

    assert live.evaluate("() => counts.closed") == [FORBIDDEN, FORBIDDEN]
    assert live.evaluate("() => counts.opened") == 2


@pytest.mark.slow
def test_a_new_job_redraws_the_page_unless_it_only_follows_edits(live):
    hear(live, is_quiet=True)
    assert live.evaluate("() => counts.fetched") == 0

    hear(live, state="failed", is_quiet=False)
    assert live.evaluate("() => counts.fetched") == 1
