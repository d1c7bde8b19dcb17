"""Checks that must come before Django sees a request."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from typing import Any
from urllib.parse import urlsplit

from channels.auth import AuthMiddlewareStack
from channels.db import database_sync_to_async
from channels.security.websocket import WebsocketDenier
from django.conf import settings

from bnsite.accounts.models import bearer_of
from bnsite.accounts.roles import Role, role_of

# For the rest of a form, beside its file.
FORM_ROOM = 10**6
ALLOWANCES = {Role.JOURNALIST: 0, Role.EVALUATOR: 200 * 10**6, Role.ADMIN: inf}
LINGER_SECONDS = 5
TOO_MUCH = (
    "Only an admin who is logged in may send this much. Nothing was saved. "
    "If your login has ended, log in again in another tab, and then reload this one."
)
Scope = dict[str, Any]
Channel = Callable[..., Awaitable[Any]]


@dataclass
class BodyLimit:
    """Django writes a request's whole body to disk before it asks who sent it."""

    app: Channel

    async def __call__(self, scope: Scope, receive: Channel, send: Channel) -> None:
        headers = dict(scope["headers"])
        size = int(headers.get(b"content-length", 0))
        if b"transfer-encoding" in headers:
            await _refuse(receive, send, 411, "A request must state its length.")
        elif size > settings.LARGEST_UPLOAD + FORM_ROOM:
            await _refuse(
                receive,
                send,
                413,
                f"An upload may be at most {settings.LARGEST_UPLOAD / 1e9:g} GB.",
            )
        elif size > settings.DATA_UPLOAD_MAX_MEMORY_SIZE and size > await _allowance(scope):
            await _refuse(receive, send, 413, TOO_MUCH)
        else:
            await self.app(scope, receive, send)


@dataclass
class FinishPosts:
    """Keep from Django that a client has left after sending a whole POST.

    A double click drops the first request. Django would let its view run on, but lose the answer
    that the second is waiting for.
    """

    app: Channel

    async def __call__(self, scope: Scope, receive: Channel, send: Channel) -> None:
        is_whole = False

        async def receive_body() -> Any:
            nonlocal is_whole
            if is_whole:
                await asyncio.Future()
            message = await receive()
            is_whole = not message.get("more_body")
            return message

        await self.app(scope, receive_body if scope["method"] == "POST" else receive, send)


@dataclass
class LastForwarded:
    """Told to trust any proxy, Uvicorn believes the first address of X-Forwarded-For.

    The client writes that one, and could dodge the lockout with it. The proxy writes the last.
    """

    app: Channel

    async def __call__(self, scope: Scope, receive: Channel, send: Channel) -> None:
        lists = [value for name, value in scope["headers"] if name == b"x-forwarded-for"]
        if lists and os.environ.get("FORWARDED_ALLOW_IPS") == "*":
            last = lists[-1].rpartition(b",")[2].strip().decode("latin-1")
            # Some proxies add the client's port, which changes with each try.
            host = urlsplit(f"//{last}").hostname if last.count(":") == 1 or "]" in last else last
            scope = scope | {"client": (host, 0)}
        await self.app(scope, receive, send)


@dataclass
class SameOrigin:
    """A browser lets any page open a socket here, with the user's cookies."""

    app: Channel

    async def __call__(self, scope: Scope, receive: Channel, send: Channel) -> None:
        headers = dict(scope["headers"])
        is_ours = urlsplit(headers.get(b"origin", b"")).netloc == headers.get(b"host")
        await (self.app if is_ours else WebsocketDenier.as_asgi())(scope, receive, send)


async def _allowance(scope: Scope) -> float:
    users = []

    async def note_user(scope: Scope, *channels: None) -> None:
        users.append(scope["user"])

    await AuthMiddlewareStack(note_user)(scope, None, None)
    header = dict(scope["headers"]).get(b"authorization", b"").decode("latin-1")
    role = await database_sync_to_async(lambda: role_of(bearer_of(header) or users[0]))()
    return ALLOWANCES[role]


async def _refuse(receive: Channel, send: Channel, status: int, message: str) -> None:
    body = message.encode()
    headers = [
        (b"content-type", b"text/plain"),
        (b"content-length", b"%d" % len(body)),
        (b"connection", b"close"),
    ]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body, "more_body": True})
    # Closing on a sender resets the connection, and a proxy then shows a 502 in place of this.
    with suppress(TimeoutError):
        async with asyncio.timeout(LINGER_SECONDS):
            while (await receive()).get("more_body"):
                pass
    await send({"type": "http.response.body"})
