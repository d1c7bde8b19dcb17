"""A worker of its own, on one machine, where the queue is a folder."""

import subprocess

import pytest

from tests.support.services import eventually, on_sqlite_only
from tests.support.site import BNSITE, bnsite, bnsite_after, environment

pytestmark = [pytest.mark.slow, on_sqlite_only]


def test_a_worker_passes_over_queue_files_that_a_kill_left_empty(tmp_path):
    for name in ("queue/1_a.celery.msg", "queue-control/celery.exchange"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).touch()
    enqueue = "from bnsite.jobs.queue import enqueue; enqueue('train', None, language='en')"
    bnsite(tmp_path, "reindex")
    bnsite(tmp_path, "shell", "-c", enqueue)

    with (log := tmp_path / "log").open("w") as file:
        worker = subprocess.Popen([*BNSITE, "worker"], env=environment(tmp_path), stderr=file)
    try:
        eventually(lambda: "is done" in log.read_text() or worker.poll() is not None)
        assert worker.poll() is None, log.read_text()
    finally:
        worker.terminate()

    assert worker.wait(30) == 0


def test_a_worker_that_stops_by_itself_says_that_it_failed(tmp_path):
    broken = "from kombu.transport import filesystem\nfilesystem.Channel._get = lambda *_: 1 / 0"

    done = bnsite(tmp_path, "worker", command=bnsite_after(broken), check=False)

    assert done.returncode == 1
    assert "The worker stopped by itself" in done.stderr
