"""The site over HTTPS, behind nginx."""

import ssl
from contextlib import contextmanager
from types import SimpleNamespace

import httpx
import pytest
from playwright.sync_api import expect

from tests.support import media
from tests.support.browser import PATIENCE
from tests.support.nginx import nginx
from tests.support.services import free_ports
from tests.support.site import Site

pytestmark = pytest.mark.slow


@contextmanager
def behind_nginx(program, folder, changes=None, **settings):
    (port,) = free_ports(1)
    address, binary = f"https://127.0.0.1:{port}", program("nginx", "/usr/sbin/nginx")
    options = "--no-demo", "--no-worker"
    with (
        Site(folder, *options, alone=True, BNSITE_URL=address, **settings) as site,
        nginx(binary, folder, port, site.address, changes) as certificate,
    ):
        trust = ssl.create_default_context(cafile=certificate)
        yield SimpleNamespace(address=address, site=site, trust=trust)


@pytest.fixture(scope="module")
def proxy(program, tmp_path_factory):
    with behind_nginx(program, tmp_path_factory.mktemp("proxy")) as running:
        yield running


def log_in(proxy, password, source, claimed):
    transport = httpx.HTTPTransport(verify=proxy.trust, local_address=source)
    headers = {"Origin": proxy.address, "X-Forwarded-For": claimed}
    with httpx.Client(base_url=proxy.address, transport=transport, headers=headers) as client:
        form = {"csrfmiddlewaretoken": client.get("/login/").cookies["bnsite_csrf"]}
        form |= {"username": "admin", "password": password}
        return client.post("/login/", data=form, timeout=60).status_code


def check_lockout(proxy):
    right = proxy.site.password
    guesses = [log_in(proxy, "wrong", "127.0.0.2", f"127.0.1.{n}") for n in range(5)]

    assert guesses == [200] * 4 + [429]
    assert log_in(proxy, right, "127.0.0.2", "127.0.0.3") == 429
    assert log_in(proxy, right, "127.0.0.3", "127.0.0.2") == 302


def test_a_client_cannot_choose_its_address_to_dodge_the_lockout(proxy):
    check_lockout(proxy)


def test_nor_when_the_proxy_appends_to_the_header_and_any_proxy_is_trusted(program, tmp_path):
    appending = {"$remote_addr": "$proxy_add_x_forwarded_for"}
    with behind_nginx(program, tmp_path, appending, FORWARDED_ALLOW_IPS="*") as proxy:
        check_lockout(proxy)


def test_a_large_form_with_no_login_is_refused_in_words(proxy):
    # nginx closes a connection whose body was cut short, so none is used again.
    transport = httpx.HTTPTransport(proxy.trust, limits=httpx.Limits(max_keepalive_connections=0))
    with httpx.Client(base_url=proxy.address, transport=transport) as client:
        # The refusal races with the rest of the body.
        answers = [client.post("/texts/", content=bytes(8 * 2**20)) for _ in range(20)]

    assert {answer.status_code for answer in answers} == {413}
    assert "log in again" in answers[0].text


def test_a_browser_logs_in_uploads_in_slices_and_hears_of_the_job(proxy, chromium, tmp_path):
    # Three slices.
    night = media.write(tmp_path / "long night.wav", media.silence(100), rate=96000)
    with chromium.new_context(base_url=proxy.address, ignore_https_errors=True) as context:
        page, frames = context.new_page(), []
        page.on("websocket", lambda ws: ws.on("framereceived", lambda f: frames.append(f)))
        proxy.site.log_in(page, proxy.address)
        page.goto("/collections/")
        page.get_by_label("Name:", exact=True).fill("Tapes")
        page.get_by_role("button", name="Create").click()
        page.get_by_label("Or a folder").set_input_files(tmp_path)
        proxy.site.workers.append(proxy.site.start_worker())

        expect(page.get_by_role("link", name="long night")).to_be_visible(timeout=PATIENCE)

        assert all(cookie["secure"] for cookie in context.cookies() if "bnsite" in cookie["name"])
        assert any('"done"' in frame for frame in frames)
        original = context.request.get("/recordings/1/original/")
        assert original.body() == night.read_bytes()
