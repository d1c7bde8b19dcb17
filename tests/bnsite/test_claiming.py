"""Workers that really race, each in a thread with a connection of its own."""

import threading
from concurrent.futures import ThreadPoolExecutor, wait
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.utils import timezone

from bnsite.archive.models import Collection
from bnsite.jobs import queue
from bnsite.jobs.models import Job
from tests.support.threads import database_for_threads

WORKERS, PATIENCE = 4, 30


@pytest.fixture(autouse=True)
def _database(transactional_db, tmp_path):
    with database_for_threads(tmp_path):
        yield


@pytest.fixture
def start(_database):
    """Run a function in a worker's thread, and return its future."""

    def run(function, *arguments):
        try:
            return function(*arguments)
        finally:
            connection.close()

    with ThreadPoolExecutor(WORKERS) as pool:
        yield lambda *call: pool.submit(run, *call)


def claim_together(barrier):
    """Claim a job, but make the first write only when every worker has chosen its job."""
    has_waited = False

    def hold_first_write(execute, sql, *rest):
        nonlocal has_waited
        if sql.startswith("UPDATE") and not has_waited:
            has_waited = True
            barrier.wait(PATIENCE)
        return execute(sql, *rest)

    with connection.execute_wrapper(hold_first_write):
        return queue.claim()


def race(start):
    barrier = threading.Barrier(WORKERS)
    futures = [start(claim_together, barrier) for _ in range(WORKERS)]
    return [job for future in futures if (job := future.result())]


def add_jobs(count):
    Job.objects.bulk_create(Job(kind=Job.Kind.TUNE, priority=1) for _ in range(count))
    return sorted(Job.objects.values_list("pk", flat=True))


def test_of_workers_that_chose_the_same_job_only_one_gets_it(start):
    ids = add_jobs(1)

    assert [job.pk for job in race(start)] == ids
    assert Job.objects.get().attempt == 1


def test_the_workers_that_lose_a_job_go_on_to_the_next(start):
    ids = add_jobs(WORKERS)

    assert sorted(job.pk for job in race(start)) == ids


def test_workers_that_empty_a_queue_claim_each_job_once(start):
    ids = add_jobs(60)

    futures = [start(lambda: list(iter(queue.claim, None))) for _ in range(WORKERS)]

    assert sorted(job.pk for future in futures for job in future.result()) == ids


@pytest.mark.parametrize("is_deferred", [False, True])
def test_a_job_that_is_asked_for_again_cannot_start_before_the_asker_commits(
    start, collection, is_deferred
):
    queue.enqueue(Job.Kind.TUNE, collection)
    not_before = timezone.now() + timedelta(minutes=1) if is_deferred else None
    is_writing = threading.Event()

    def note_write(execute, sql, *rest):
        if sql.startswith("UPDATE"):
            is_writing.set()
        return execute(sql, *rest)

    def claim_and_read():
        with connection.execute_wrapper(note_write):
            return queue.claim() and Collection.objects.get().glossary

    with transaction.atomic():
        Collection.objects.update(glossary="Velmora")
        queue.enqueue(Job.Kind.TUNE, collection, not_before=not_before)
        worker = start(claim_and_read)
        assert is_writing.wait(PATIENCE)
        assert not wait([worker], timeout=0.5).done

    assert worker.result() == "Velmora"
    assert Job.objects.count() == 1
