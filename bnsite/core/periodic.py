import logging
import threading
from collections.abc import Callable

from django.db import connection

log = logging.getLogger(__name__)

LONGEST_RETRY_PAUSE = 10


def run_periodically(
    task: Callable[[], object], seconds: float, stop: threading.Event, at_once: bool = False
) -> threading.Thread:
    """Call `task` in a thread, every so often, until `stop` is set. A failure does not end it."""

    def loop() -> None:
        pause = 0.0 if at_once else seconds
        while not stop.wait(pause):
            pause = seconds
            try:
                task()
            except Exception as error:
                log.warning("A background chore failed, and will be tried again: %r", error)
                pause = min(max(seconds, 2), LONGEST_RETRY_PAUSE)
                # It may be the connection that broke.
                connection.close()
        connection.close()

    thread = threading.Thread(target=loop, daemon=True)
    thread.start()
    return thread
