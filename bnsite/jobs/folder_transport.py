"""The broker of a site on one machine: Kombu's folder of messages, made proof against kills."""

from queue import Empty
from typing import Any

from kombu.transport import filesystem, virtual


class Channel(filesystem.Channel):
    # Only fan-out needs Kombu's file of routes, which stops every worker once it is cut short.
    supports_fanout = False
    get_table = virtual.Channel.get_table

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        try:
            return super()._get(queue)
        except ValueError as error:
            # Its sender was killed, or has not written it yet. A sweep sends another.
            raise Empty from error


class Transport(filesystem.Transport):
    Channel = Channel
