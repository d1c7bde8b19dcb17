"""Progress, over real sockets to a real server."""

import json
import socket
import threading
import time
from contextlib import ExitStack
from datetime import timedelta

import pytest
import uvicorn
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db import OperationalError, connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from bnsite.archive.models import Collection
from bnsite.asgi import application
from bnsite.jobs import queue
from bnsite.jobs.models import Job
from bnsite.web import progress, watcher
from bnsite.web.sockets import FORBIDDEN
from bnsite.workflows.people import reset_password
from tests.support.services import eventually
from tests.support.threads import database_for_threads

PATIENCE = 30


@pytest.fixture(autouse=True)
def _database(transactional_db, tmp_path):
    with database_for_threads(tmp_path):
        yield


@pytest.fixture
def listen(_database, monkeypatch):
    """Open a socket with a client's cookies."""
    monkeypatch.setattr(watcher, "INTERVAL", 0.02)
    listener = socket.create_server(("127.0.0.1", 0))
    host = f"127.0.0.1:{listener.getsockname()[1]}"
    server = uvicorn.Server(uvicorn.Config(application, lifespan="off", log_config=None))
    thread = threading.Thread(target=server.run, args=([listener],))
    thread.start()

    def open_socket(client, path, origin=f"http://{host}"):
        cookies = {"Cookie": client.cookies.output(attrs=[], header="", sep=";").strip()}
        options = {"origin": origin, "additional_headers": cookies, "proxy": None}
        return sockets.enter_context(connect(f"ws://{host}{path}", **options))

    with ExitStack() as sockets:
        yield open_socket
    server.should_exit = True
    thread.join()


@pytest.fixture
def readings(monkeypatch):
    """How many viewers each of the watcher's readings served, and how many queries it took."""
    counts = []

    def counted(viewers):
        with CaptureQueriesContext(connection) as queries:
            result = progress.read_progress(viewers)
        counts.append((len(viewers), len(queries)))
        return result

    monkeypatch.setattr(watcher, "read_progress", counted)
    return counts


@pytest.fixture
def path(collection):
    return f"/progress/{collection.pk}/"


def jobs_from(open_socket):
    return json.loads(open_socket.recv(PATIENCE))["jobs"]


def close_code(open_socket):
    with pytest.raises(ConnectionClosed) as closing:
        open_socket.recv(PATIENCE)
    return closing.value.rcvd.code


def test_a_socket_gives_the_newest_jobs_and_then_those_that_change(
    listen, journalist, collection, path
):
    queue.enqueue(Job.Kind.TUNE, collection)
    queue.enqueue(Job.Kind.TRAIN, collection)
    own = listen(journalist, path)
    assert [job["status"] for job in jobs_from(own)] == ["Waiting", "Waiting"]

    claimed = queue.claim()

    assert [(job["id"], job["state"]) for job in jobs_from(own)] == [(claimed.pk, "running")]


def test_each_socket_hears_only_its_own_jobs_however_many_others_come(listen, admin, collection):
    queue.enqueue(Job.Kind.TUNE, collection)
    queue.enqueue(Job.Kind.TRAIN, None)
    own, generic = Job.objects.order_by("pk")
    busy = Collection.objects.create(name="Busy")
    Job.objects.bulk_create(Job(kind="tune", collection=busy, priority=1) for _ in range(300))

    sockets = [listen(admin, f"/progress/{end}") for end in (f"{collection.pk}/", "", "all/")]

    assert [job["id"] for job in jobs_from(sockets[0])] == [own.pk]
    assert [job["id"] for job in jobs_from(sockets[1])] == [generic.pk]
    assert len(jobs_from(sockets[2])) == progress.MOST_JOBS


def test_a_stranger_hears_nothing(listen, client, path):
    assert close_code(listen(client, path)) == FORBIDDEN


def test_a_page_of_another_site_is_refused(listen, journalist, path):
    with pytest.raises(InvalidStatus, match="403"):
        listen(journalist, path, origin="http://localhost:9")


def test_a_journalist_hears_nothing_that_is_for_admins(listen, journalist):
    hidden = Collection.objects.create(name="Hidden")

    for end in ("", "all/", f"{hidden.pk}/"):
        assert close_code(listen(journalist, f"/progress/{end}")) == FORBIDDEN


def test_a_collection_that_cannot_exist_spoils_no_other_socket(listen, admin, collection, path):
    assert close_code(listen(admin, f"/progress/{10**30}/")) == FORBIDDEN
    assert jobs_from(listen(admin, path)) == []


ENDINGS = {
    "logout": lambda client, user: client.post("/logout/"),
    "expiry": lambda client, user: Session.objects.filter(pk=client.session.session_key).update(
        expire_date=timezone.now()
    ),
    "deactivation": lambda client, user: User.objects.filter(pk=user.pk).update(is_active=False),
    "new password": lambda client, user: reset_password(user),
    "no longer a member": lambda client, user: Collection.objects.get().members.remove(user),
    "for admins only": lambda client, user: Collection.objects.update(audience="admins"),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_socket_closes_when_its_right_ends_and_others_stay_open(
    listen, journalist, admin, collection, path, ending
):
    user = User.objects.get(username="journalist")
    Collection.objects.update(audience="chosen")
    collection.members.add(user)
    own, other = listen(journalist, path), listen(admin, path)
    assert jobs_from(own) == jobs_from(other) == []

    ENDINGS[ending](journalist, user)

    assert close_code(own) == FORBIDDEN
    queue.enqueue(Job.Kind.TUNE, collection)
    assert len(jobs_from(other)) == 1


def test_a_socket_closes_when_its_collection_is_binned(listen, admin, collection, path):
    jobs_from(own := listen(admin, path))

    admin.delete(f"/api/v1/collections/{collection.pk}/")

    assert close_code(own) == FORBIDDEN


@pytest.mark.parametrize("audience", Collection.Audience.values)
def test_a_socket_and_a_page_agree_on_who_sees_a_collection(
    admin, journalist, evaluator, collection, audience
):
    Collection.objects.update(audience=audience)
    collection.refresh_from_db()
    collection.members.add(User.objects.get(username="journalist"))

    for user in User.objects.all():
        assert collection.is_visible_to(user) == Collection.objects.visible_to(user).exists()


def test_twenty_sockets_cost_no_more_queries_than_one(listen, readings, journalist, path):
    jobs_from(listen(journalist, path))
    (_, queries_for_one) = readings[-1]

    for n in range(19):
        (person := Client()).force_login(User.objects.create_user(f"person-{n}"))
        own = Collection.objects.create(name=f"Collection {n}", audience="everyone")
        jobs_from(listen(person, f"/progress/{own.pk}/"))
    readings.clear()
    eventually(lambda: len(readings) > 2)

    assert set(readings) == {(20, queries_for_one)}


def test_nothing_is_read_between_one_socket_and_the_next(listen, readings, journalist, path):
    jobs_from(first := listen(journalist, path))
    first.close()

    def has_stopped():
        before = len(readings)
        time.sleep(0.3)
        return len(readings) == before

    eventually(has_stopped, PATIENCE)
    assert jobs_from(listen(journalist, path)) == []


def test_a_socket_outlasts_a_lost_database(listen, journalist, path, monkeypatch):
    def fail_once(viewers):
        monkeypatch.setattr(watcher, "read_progress", progress.read_progress)
        raise OperationalError

    monkeypatch.setattr(watcher, "REST_AFTER_FAILURE", 0)
    monkeypatch.setattr(watcher, "read_progress", fail_once)

    assert jobs_from(listen(journalist, path)) == []


@pytest.mark.parametrize(
    ("state", "is_quiet"), [("waiting", True), ("running", True), ("done", True), ("failed", False)]
)
def test_a_job_that_follows_edits_is_quiet_unless_it_fails(
    listen, admin, collection, path, state, is_quiet
):
    queue.enqueue(Job.Kind.EMBED, collection, not_before=timezone.now() + timedelta(minutes=1))
    Job.objects.update(state=state)

    assert jobs_from(listen(admin, path))[0]["is_quiet"] is is_quiet
    assert jobs_from(listen(admin, "/progress/all/"))[0]["is_quiet"] is False
