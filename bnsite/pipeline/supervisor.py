"""What runs beside the web server: a worker process, the indexer and the sweeper."""

import logging
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import close_old_connections
from django.db.models import QuerySet

from bnsite.pipeline import queue
from bnsite.pipeline.models import Job
from bnsite.search import index
from bnsite.search.results import warm_up

log = logging.getLogger(__name__)


class _Worker:
    def __init__(self) -> None:
        self._process = self._start()

    def revive(self) -> None:
        if self._process.poll() is not None:
            log.warning("The worker stopped (status %s). Starting another.", self._process.poll())
            queue.recover(self._jobs())
            self._process = self._start()

    def stop(self) -> None:
        # A polite signal would wait for the job, which may take an hour. Nothing is half-saved.
        self._process.kill()
        self._process.wait()
        queue.release(self._jobs())

    def _jobs(self) -> QuerySet[Job]:
        return queue.running().filter(worker=queue.worker_name(self._process.pid))

    @staticmethod
    def _start() -> "subprocess.Popen[bytes]":
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "bnsite", "worker", "--until-stdin-closes"],
            stdin=subprocess.PIPE,
            # Out of reach of the terminal's Ctrl-C, so that only `stop` ends it.
            start_new_session=True,
            env=os.environ | {"C_FORCE_ROOT": "1", "PYTHONWARNINGS": "ignore"},
        )


@contextmanager
def supervising() -> Iterator[None]:
    worker, over = _Worker(), threading.Event()

    def repeat(chore: Callable[[], None], seconds: float) -> threading.Thread:
        def loop() -> None:
            while not over.wait(seconds):
                try:
                    chore()
                except Exception:
                    log.exception("A background chore failed. It will be tried again.")
                    close_old_connections()
                    over.wait(10)

        thread = threading.Thread(target=loop, daemon=True)
        thread.start()
        return thread

    queue.sweep()
    threading.Thread(target=warm_up, daemon=True).start()
    repeat(index.catch_up, 0.3)
    repeat(queue.sweep, 5)
    reviver = repeat(worker.revive, 1)
    try:
        yield
    finally:
        over.set()
        reviver.join()
        worker.stop()
