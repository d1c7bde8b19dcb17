"""What runs beside the web server: the indexer, the sweeper, the bin and, if wanted, a worker."""

import logging
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import OperationalError, connection

from bnsite.core.periodic import run_periodically
from bnsite.jobs import queue
from bnsite.jobs.models import Worker
from bnsite.recognition.fallbacks import ask_for_retry
from bnsite.search import index
from bnsite.search.results import warm_up
from bnsite.upkeep.housekeeping import tidy_archive
from bnsite.upkeep.wiping import WIPE_SECONDS, wipe_database, wipers
from bnsite.workflows import derived

log = logging.getLogger(__name__)

HOUR, SWEEP_SECONDS = 3600, 300


class _OwnWorker:
    def __init__(self) -> None:
        self._process = self._start()

    def revive(self) -> None:
        if self._process.poll() is not None:
            log.warning("The worker stopped (status %s). Starting another.", self._process.poll())
            queue.recover(queue.running().filter(worker=self._name))
            Worker.objects.filter(name=self._name).delete()
            self._process = self._start()

    def stop(self) -> None:
        # A polite signal could wait for a long chunk. Nothing is half-saved.
        self._process.kill()
        self._process.wait()
        queue.release(queue.running().filter(worker=self._name))
        Worker.objects.filter(name=self._name).delete()

    @property
    def _name(self) -> str:
        return queue.worker_name(self._process.pid)

    @staticmethod
    def _start() -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "bnsite", "worker", "--until-stdin-closes"],
            stdin=subprocess.PIPE,
            # Out of reach of the terminal's Ctrl-C, so that only `stop` ends it.
            start_new_session=True,
            env=os.environ | {"PYTHONWARNINGS": "ignore"},
        )


@contextmanager
def supervising(with_worker: bool) -> Iterator[None]:
    # A command may be using the database. It is then wiped later, and the site starts anyway.
    with suppress(OperationalError):
        wipe_database(is_in_use=False)
    worker, over = _OwnWorker() if with_worker else None, threading.Event()
    threading.Thread(target=_warm_up, daemon=True).start()
    run_periodically(index.scrub, 0.3, over)
    run_periodically(queue.recover_stale, 5, over)
    run_periodically(derived.sweep, SWEEP_SECONDS, over, at_once=True)
    for chore in (tidy_archive, ask_for_retry):
        run_periodically(chore, HOUR, over, at_once=True)
    for wipe in wipers():
        run_periodically(wipe, WIPE_SECONDS, over, at_once=True)
    reviver = worker and run_periodically(worker.revive, 1, over)
    try:
        yield
    finally:
        over.set()
        if worker and reviver:
            reviver.join()
            worker.stop()


def _warm_up() -> None:
    warm_up()
    connection.close()
