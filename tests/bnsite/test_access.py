import pytest
from asgiref.sync import async_to_sync, sync_to_async
from asgiref.testing import ApplicationCommunicator
from django.contrib.auth.models import User

from bnsite.archive.models import Collection
from bnsite.asgi import application
from bnsite.jobs.models import Job
from bnsite.jobs.queue import enqueue


@async_to_sync
async def exchange(scope, opening, count=1, meanwhile=None):
    communicator = ApplicationCommunicator(application, {"query_string": b""} | scope)
    await communicator.send_input(opening)
    messages = [await communicator.receive_output(5) for _ in range(count - 1)]
    if meanwhile:
        await sync_to_async(meanwhile)()
    messages.append(await communicator.receive_output(5))
    await communicator.send_input({"type": f"{scope['type']}.disconnect", "code": 1000})
    await communicator.wait(5)
    return messages


def socket(path, client, origin="http://localhost", **options):
    cookies = client.cookies.output(attrs=[], header="", sep=";").encode()
    headers = [(b"host", b"localhost"), (b"origin", origin.encode()), (b"cookie", cookies)]
    scope = {"type": "websocket", "path": path, "headers": headers}
    return exchange(scope, {"type": "websocket.connect"}, **options)


@pytest.mark.django_db(transaction=True)
def test_the_socket_tells_only_those_who_may_know(client, journalist, collection):
    enqueue(Job.Kind.TUNE, collection)
    path = f"/progress/{collection.pk}/"

    assert '"status": "Waiting"' in socket(path, journalist, count=2)[1]["text"]
    assert socket(path, client)[0]["type"] == "websocket.close"
    assert socket(path, journalist, origin="http://localhost:9")[0]["type"] == "websocket.close"
    for address in (
        "/progress/",
        "/progress/all/",
        f"/progress/{Collection.objects.create(name='x').pk}/",
    ):
        assert socket(address, journalist)[0]["type"] == "websocket.close"


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(
    "change",
    [
        lambda: User.objects.update(is_active=False),
        lambda: Collection.objects.update(audience="admins"),
    ],
)
def test_an_open_socket_closes_when_its_right_ends(journalist, collection, change):
    messages = socket(f"/progress/{collection.pk}/", journalist, count=3, meanwhile=change)

    assert [message["type"] for message in messages] == [
        "websocket.accept",
        "websocket.send",
        "websocket.close",
    ]


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("size", [10**7, 10**12])
def test_a_large_body_from_a_stranger_is_refused_unread(size):
    headers = [(b"content-length", str(size).encode())]
    scope = {"type": "http", "method": "POST", "path": "/login/", "headers": headers}

    assert exchange(scope, {"type": "http.request", "more_body": True})[0]["status"] == 413
