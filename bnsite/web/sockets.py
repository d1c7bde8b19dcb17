"""The socket that tells a page how its jobs are doing."""

import asyncio
from typing import Any

from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.db.models import BigIntegerField
from django.urls import path

from bnsite.web.progress import Scope, Viewer
from bnsite.web.watcher import watcher

# A browser cannot tell a refused handshake from a site that is down, so a close code says it.
FORBIDDEN = 4403


class ProgressConsumer(AsyncJsonWebsocketConsumer):
    """Sends {"type": "jobs", "jobs": [...]}: the newest rows at first, then those that change."""

    _sender: asyncio.Task[None] | None = None

    async def connect(self) -> None:
        await self.accept()
        user, session = self.scope["user"], self.scope["session"]
        scope = Scope(**self.scope["url_route"]["kwargs"])
        # An id that overflows would spoil the query that all sockets share.
        if not user.is_authenticated or (scope.collection or 0) > BigIntegerField.MAX_BIGINT:
            await self.close(FORBIDDEN)
            return
        viewer = Viewer(scope, user.pk, session.session_key, user.get_session_auth_hash())
        self._sender = asyncio.create_task(self._send_changes(viewer))

    async def disconnect(self, code: int) -> None:
        if self._sender:
            self._sender.cancel()

    async def receive(self, text_data: Any = None, bytes_data: Any = None, **kwargs: Any) -> None:
        """Ignore it, since pages only listen."""

    async def _send_changes(self, viewer: Viewer) -> None:
        sent: dict[int, object] | None = None
        with watcher.subscription(viewer) as mailbox:
            while (rows := await mailbox.get()) is not None:
                changed = [row for row in rows if not sent or sent.get(row["id"]) != row]
                if changed or sent is None:
                    await self.send_json({"type": "jobs", "jobs": changed})
                sent = {row["id"]: row for row in rows}
        await self.close(FORBIDDEN)


_progress: Any = ProgressConsumer.as_asgi()


socket_patterns = [
    path("progress/", _progress),
    path("progress/all/", _progress, {"is_everything": True}),
    path("progress/<int:collection>/", _progress),
]
