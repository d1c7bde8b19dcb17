"""Read the jobs on one timer for all of a process's sockets, and only while there are any.

A worker in another process has no way to call a socket: a site on one machine has no Redis.
"""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager

from channels.db import database_sync_to_async

from bnsite.web.progress import Rows, Viewer, read_progress

log = logging.getLogger(__name__)

INTERVAL, REST_AFTER_FAILURE = 0.4, 3
# Holds the newest jobs, or None once its viewer may no longer watch.
Mailbox = asyncio.Queue[Rows | None]


class Watcher:
    def __init__(self) -> None:
        self._mailboxes: dict[Viewer, Mailbox] = {}
        self._task: asyncio.Task[None] | None = None

    @contextmanager
    def subscription(self, viewer: Viewer) -> Iterator[Mailbox]:
        """Yield a mailbox that is filled at each reading."""
        self._mailboxes[viewer] = mailbox = Mailbox(maxsize=1)
        if not self._task or self._task.done():
            self._task = asyncio.create_task(self._run())
        try:
            yield mailbox
        finally:
            del self._mailboxes[viewer]

    async def _run(self) -> None:
        while self._mailboxes:
            try:
                await self._deliver(dict(self._mailboxes))
            except Exception as error:
                log.warning("The jobs could not be read, and will be tried again: %r", error)
                await asyncio.sleep(REST_AFTER_FAILURE)
            await asyncio.sleep(INTERVAL)

    @staticmethod
    async def _deliver(mailboxes: dict[Viewer, Mailbox]) -> None:
        readings = await database_sync_to_async(read_progress)(list(mailboxes))
        for viewer, mailbox in mailboxes.items():
            # A slow socket holds up no other, and catches up at the next reading.
            if mailbox.empty():
                mailbox.put_nowait(readings.get(viewer))


watcher = Watcher()
