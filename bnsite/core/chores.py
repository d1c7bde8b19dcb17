import logging
import threading
from collections.abc import Callable

from django.db import connection

log = logging.getLogger(__name__)

LONGEST_REST = 10


def repeating(
    chore: Callable[[], object], seconds: float, over: threading.Event, at_once: bool = False
) -> threading.Thread:
    """Do a chore in a thread, every so often, until `over` is set. A failure does not end it."""

    def loop() -> None:
        pause = 0.0 if at_once else seconds
        while not over.wait(pause):
            pause = seconds
            try:
                chore()
            except Exception as error:
                log.warning("A background chore failed, and will be tried again: %r", error)
                pause = min(max(seconds, 2), LONGEST_REST)
                # It may be the connection that broke.
                connection.close()
        connection.close()

    thread = threading.Thread(target=loop, daemon=True)
    thread.start()
    return thread
