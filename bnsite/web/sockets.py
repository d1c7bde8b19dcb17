"""The socket that tells a page how its jobs are doing."""

import asyncio
from typing import Any

from channels.auth import get_user
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.urls import path

from bnsite.accounts.roles import Person
from bnsite.archive.models import Collection
from bnsite.jobs.models import Job

INTERVAL = 0.4
MOST_JOBS = 200
Row = dict[str, Any]


class ProgressConsumer(AsyncJsonWebsocketConsumer):
    """Sends {"type": "jobs", "jobs": [...]}: the newest rows on connect, then those that change.

    It reads the rows on a timer, since a worker in another process has no way to call it.
    """

    _watch: "asyncio.Task[None] | None" = None

    async def connect(self) -> None:
        collection = self.scope["url_route"]["kwargs"].get("pk")
        if await _may_watch(self.scope["user"], collection):
            await self.accept()
            self._watch = asyncio.create_task(self._send_changes(collection))
        else:
            await self.close()

    async def disconnect(self, code: int) -> None:
        if self._watch:
            self._watch.cancel()

    async def receive(self, text_data: Any = None, bytes_data: Any = None, **kwargs: Any) -> None:
        """Pages only listen."""

    async def _send_changes(self, collection: int | None) -> None:
        sent: list[Row] | None = None
        while await _may_watch(await get_user(self.scope), collection):
            rows = await _rows(collection, "is_everything" in self.scope["url_route"]["kwargs"])
            if rows != sent:
                changed = [row for row in rows if row not in (sent or [])]
                await self.send_json({"type": "jobs", "jobs": changed})
            sent = rows
            await asyncio.sleep(INTERVAL)
        await self.close()


@database_sync_to_async
def _may_watch(user: Person, collection: int | None) -> bool:
    if user.is_staff or not user.is_authenticated or collection is None:
        return user.is_staff
    return Collection.objects.visible_to(user).filter(pk=collection).exists()


@database_sync_to_async
def _rows(collection: int | None, is_everything: bool) -> list[Row]:
    every = Job.objects.all() if is_everything else Job.objects.filter(collection=collection)
    jobs = every.order_by("-changed")[:MOST_JOBS]
    return [
        {"id": j.pk, "state": j.state, "status": j.status, "progress": j.progress} for j in jobs
    ]


_progress: Any = ProgressConsumer.as_asgi()


socket_patterns = [
    path("progress/", _progress),
    path("progress/all/", _progress, {"is_everything": True}),
    path("progress/<int:pk>/", _progress),
]
