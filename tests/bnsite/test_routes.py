"""Every route, as every kind of person, against a collection that only some may see."""

import re

import pytest
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext

from bnsite.accounts.roles import set_role
from bnsite.archive.models import Collection, Correction
from bnsite.evaluation.models import Reference
from bnsite.ingest.models import Upload
from bnsite.jobs.models import Job
from bnsite.search import index
from tests.support.everything import SECRET, address, one_of_everything
from tests.support.responses import body
from tests.support.routes import routes
from transcription.formats.scripts import Script

PUBLIC = {"login", "health", "feed"}
# The start of each route's name. Any other route is for admins alone.
FOR_JOURNALISTS = """search results-csv trends browse collections$ collection$ recording$ story media
    add-correction edit-story quotation clip export$ desk add-bookmark remove-bookmark bookmark-list
    remove-list save-search open-search renew-feed remove-search logout password account revoke-token
    api$ api-schema api-search api-stories api-bookmark api-saved api-tokens api-users-me
    api-recordings-(corrections|story-edits|speakers|undo) name-voice undo-edit article api-articles
    retranscribe review"""
READ_BY_JOURNALISTS = (
    "api-collections-(list|detail) api-recordings-(?!original|edit|captions|track)"
)
FOR_EVALUATORS = """references reference-draft mark-checked reference-purpose remove-reference compare
    report export-report remove-report alignment api-(references|reference-drafts|outputs|boundaries|speaker-turns|comparisons)"""
ASKED = "?q=zanzibr&query=storm&start=0&end=1&format=json"


def among(names, name):
    return any(re.match(start, name) for start in names.split())


@pytest.fixture
def secrets(transcribed):
    return one_of_everything(transcribed)


def answers(client, ids):
    """(name, method, route, status, text) of every request. None of them leaves a trace."""
    for route, name in routes():
        for method in (
            ("GET", "POST", "PUT", "PATCH", "DELETE")
            if name.startswith("api-")
            else ("GET", "POST")
        ):
            cookies = client.cookies.copy()
            with transaction.atomic():
                # A download holds only exact matches.
                asked = "?q=storm" if name == "results-csv" else ASKED
                response = client.generic(method, address(route, ids) + asked)
                text = (body(response) if response.streaming else response.content).decode(
                    errors="replace"
                )
                transaction.set_rollback(True)
            client.cookies = type(client.cookies)({key: one.value for key, one in cookies.items()})
            yield name, method, route, response.status_code, text


def logged_in(role, *collections):
    client, user = Client(), User.objects.create_user(f"another {role}")
    set_role(user, role)
    user.collection_set.add(*collections)
    client.force_login(user)
    return client


def test_nobody_gets_past_the_login(secrets):
    for name, method, route, status, text in answers(Client(), secrets):
        assert SECRET not in text, route
        if name not in PUBLIC:
            assert status == (401 if name.startswith("api-") else 302), (method, route)


@pytest.mark.parametrize("role", ["journalist", "evaluator", "admin"])
@pytest.mark.slow
def test_a_member_may_do_what_the_role_allows_and_no_more(secrets, role):
    shown = set()
    for name, method, route, status, text in answers(
        logged_in(role, secrets["collection"]), secrets
    ):
        is_allowed = (
            role == "admin"
            or name in PUBLIC
            or among(FOR_JOURNALISTS, name)
            or (method == "GET" and among(READ_BY_JOURNALISTS, name))
            or (role == "evaluator" and among(FOR_EVALUATORS, name))
        )
        assert status < 500 and (status == 405 or (status != 403) == is_allowed), (method, route)
        shown |= {name} if SECRET in text else set()
    # So the outsider's test would see a leak.
    assert shown >= {
        "search",
        "browse",
        "recording",
        "export",
        "results-csv",
        "api-search-list",
        "api-stories-list",
    }


@pytest.mark.parametrize("role", ["journalist", "evaluator"])
@pytest.mark.slow
def test_an_outsider_learns_nothing_and_changes_nothing(secrets, role):
    for _, method, route, status, text in answers(logged_in(role), secrets):
        assert SECRET.lower() not in text.lower(), (method, route)
        if "<int:pk>" in route:
            assert status in (403, 404, 405), (method, route, status)


@pytest.mark.slow
def test_no_page_makes_more_queries_when_there_is_more_of_everything(secrets, transcribed, admin):
    def counts():
        index.catch_up()
        found = {}
        for route, _ in routes():
            with CaptureQueriesContext(connection) as queries:
                admin.get(
                    address(route, secrets) + "?q=storm&query=storm&start=0&end=1&format=json"
                )
            found[route] = len(queries)
        return found

    counts()
    few, collection = counts(), Collection.objects.get(name=SECRET)
    for n in range(4):
        user = User.objects.create_user(f"user {n}")
        own = Collection.objects.create(name=f"Other {n}", language="en")
        for into in (own, collection):
            recording = transcribed("A storm hit.", "A storm passed.", into=into, date="2024-03-04")
            Reference.objects.create(recording=recording, stored=Script("", "txt", []).to_json())
            into.repeats.create(length=1).spots.create(recording=recording, start=0, end=1)
            Upload.objects.create(collection=into, name="a", size=1, state="duplicate", message="b")
            Job.objects.create(
                kind="transcribe", collection=into, recording=recording, priority=1, state="done"
            )
        Correction.objects.create(
            recording_id=secrets["recording"], start=0, end=1, text="A", author=user
        )

    # Some lists were empty, and cost one query more now that they are not.
    assert {
        route: (few[route], count) for route, count in counts().items() if count > few[route] + 2
    } == {}
