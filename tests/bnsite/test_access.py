import re

import pytest
from asgiref.sync import async_to_sync
from asgiref.testing import ApplicationCommunicator
from django.urls import get_resolver

from bnsite.asgi import application
from bnsite.desk import urls as desk
from bnsite.pipeline.models import Job
from bnsite.pipeline.queue import enqueue

ROUTES = {
    "/" + re.sub("<.*?>", "1", str(route.pattern)): route.name
    for app in get_resolver().url_patterns
    for route in app.url_patterns
}
FOR_EVERYONE = {"search", "collections", "collection", "recording", "media", "add-correction"}
FOR_EVERYONE |= {
    "edit-story",
    "login",
    "logout",
    "password",
    "browse",
    "story",
    "quotation",
    "clip",
}
FOR_EVERYONE |= {
    "export",
    "results-csv",
    "trends",
    "trends-csv",
    *(r.name for r in desk.urlpatterns),
}


@pytest.mark.parametrize(
    "path", [path for path, name in ROUTES.items() if name not in ("login", "feed")]
)
def test_every_route_needs_a_login(client, db, path):
    for response in (client.get(path), client.post(path)):
        assert response.status_code == 302
        assert response.url.startswith("/login/")


@pytest.mark.parametrize("path", [p for p, name in ROUTES.items() if name not in FOR_EVERYONE])
def test_every_other_route_needs_an_admin(journalist, path):
    assert journalist.get(path).status_code == journalist.post(path).status_code == 403


@async_to_sync
async def exchange(scope, opening, count=1):
    communicator = ApplicationCommunicator(application, {"query_string": b""} | scope)
    await communicator.send_input(opening)
    messages = [await communicator.receive_output(5) for _ in range(count)]
    await communicator.send_input({"type": f"{scope['type']}.disconnect", "code": 1000})
    await communicator.wait(5)
    return messages


def socket(path, client, origin="http://localhost", count=1):
    cookies = client.cookies.output(attrs=[], header="", sep=";").encode()
    headers = [(b"host", b"localhost"), (b"origin", origin.encode()), (b"cookie", cookies)]
    scope = {"type": "websocket", "path": path, "headers": headers}
    return exchange(scope, {"type": "websocket.connect"}, count)


@pytest.mark.django_db(transaction=True)
def test_the_socket_tells_only_those_who_may_know(client, journalist, collection):
    enqueue(Job.Kind.TUNE, collection)
    path = f"/progress/{collection.pk}/"

    assert '"status": "Waiting"' in socket(path, journalist, count=2)[1]["text"]
    assert socket(path, client)[0]["type"] == "websocket.close"
    assert socket(path, journalist, origin="http://localhost:9")[0]["type"] == "websocket.close"
    assert socket("/progress/", journalist)[0]["type"] == "websocket.close"


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("size", [10**7, 10**12])
def test_a_large_body_from_a_stranger_is_refused_unread(size):
    headers = [(b"content-length", str(size).encode())]
    scope = {"type": "http", "method": "POST", "path": "/login/", "headers": headers}

    assert exchange(scope, {"type": "http.request", "more_body": True})[0]["status"] == 413
