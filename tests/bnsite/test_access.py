import pytest
from asgiref.sync import async_to_sync
from asgiref.testing import ApplicationCommunicator

from bnsite.asgi import application


@async_to_sync
async def first_reply(scope, opening):
    communicator = ApplicationCommunicator(application, {"query_string": b""} | scope)
    await communicator.send_input(opening)
    reply = await communicator.receive_output(5)
    await communicator.send_input({"type": "http.disconnect"})
    await communicator.wait(5)
    return reply


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("size", [10**7, 10**12])
def test_a_large_body_from_a_stranger_is_refused_unread(size):
    headers = [(b"content-length", str(size).encode())]
    scope = {"type": "http", "method": "POST", "path": "/login/", "headers": headers}

    assert first_reply(scope, {"type": "http.request", "more_body": True})["status"] == 413
