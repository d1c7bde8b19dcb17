"""An archive that the last release made opens whole, and people can work on in it."""

import re
import shutil
from copy import deepcopy
from datetime import UTC, datetime
from itertools import pairwise
from typing import NamedTuple

import httpx
import pytest

from tests.support import released
from tests.support.media import WHISPER
from tests.support.services import eventually, is_newsroom, new_archive
from tests.support.site import Api, Site, bnsite, bnsite_after

pytestmark = pytest.mark.slow

SQLITE = pytest.mark.skipif(is_newsroom(), reason="`make test` runs it")
ROUTES = [
    pytest.param("data folder", marks=SQLITE),
    pytest.param("backup into SQLite", marks=SQLITE),
    pytest.param("PostgreSQL in place", marks=pytest.mark.newsroom),
    pytest.param("backup into PostgreSQL", marks=pytest.mark.newsroom),
]
BRIEF = 0.05
DEMO, MONDAY_EVENING = 1, 1
JOBS = "root jobs/?page_size=500"
GIVEN_TITLES = {
    "The violin in the attic",
    "Work starts in the spring",
    "Puffins and football",
    "Floods on the coast",
}
# Otherwise the bin and the half-sent upload would expire as the archive ages.
TURN_BACK_THE_CLOCK = """
from datetime import timedelta
from django.utils import timezone
now = timezone.now
timezone.now = lambda: now() - timedelta(seconds={})
"""


class Upgraded(NamedTuple):
    site: Site
    facts: dict
    before_jobs: dict
    after_jobs: dict


def differences(then, now, place=""):
    """List what has been lost or changed. Fields may have been added."""
    if isinstance(then, dict) and isinstance(now, dict):
        pairs = {key: (then[key], now.get(key, "<missing>")) for key in then}
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        pairs = dict(enumerate(zip(then, now, strict=True)))
    else:
        return [] if then == now else [f"{place}: {then!r:.300} became {now!r:.300}"]
    return [line for key, pair in pairs.items() for line in differences(*pair, f"{place} {key}")]


def comparable(answers):
    """Key the jobs by id, since a site adds some as it starts. It replaces the model check."""
    jobs = {job["id"]: job for job in answers[JOBS]["results"] if job["kind"] != "models"}
    return answers | {JOBS: jobs}


def released_answers(facts):
    """Leave out what is meant to change.

    A typed word that had no time now borrows some. Related terms come only from the matches.
    """
    answers = deepcopy(comparable(facts["answers"]))
    for answer in (answer for question, answer in answers.items() if "search/" in question):
        del answer["related_terms"]
    # That was an Estonian story about a ferry, which is no longer near enough.
    answers["root search/?q=tarpaulin"]["similar"] = []
    for words in (answer for question, answer in answers.items() if question.endswith("/words/")):
        for before, word in pairwise(words):
            if word["origin"] == "corrected" and word["end"] - word["start"] < BRIEF:
                del before["end"], word["start"]
    return answers


def lasting(answers):
    """Leave out what the queue is meant to change."""
    answers = deepcopy(answers)
    waiting = next(job for job in answers[JOBS].values() if job["state"] == "waiting")
    del answers[JOBS][waiting["id"]]
    pk = waiting["recording"]
    del answers[f"root stories/?recording={pk}"]
    for part in ("words", "sounds"):
        del answers[f"root recordings/{pk}/{part}/"]
    for question, answer in answers.items():
        if "search/" in question:
            # The new story may be among these.
            del answer["similar"]
        elif " stories/?" in question:
            # A start that an edit only lay beside is the machine's again, with its confidence.
            for row in answer["results"]:
                if row["confidence"] is None:
                    del row["confidence"]
        elif question == "root recordings/?page_size=500":
            answer["results"] = [{} if row["id"] == pk else row for row in answer["results"]]
        elif re.search(r" collections/(\?|$)", question):
            # A better model is tried again.
            for row in answer["results"]:
                for chosen in row["chosen_models"].values():
                    chosen.pop("passed_over", None)
                    chosen.pop("offer", None)
    return answers


def assert_same(then, now):
    lines = differences(then, now)
    assert not lines, "\n".join(lines)


def answers_of(site, facts):
    return comparable({q: released.answer(site, facts["tokens"], q) for q in facts["answers"]})


@pytest.fixture(scope="module", params=ROUTES)
def upgraded(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("upgrade")
    facts = released.unpack(folder)
    age = datetime.now(UTC) - datetime.fromisoformat(facts["made"])
    command = bnsite_after(TURN_BACK_THE_CLOCK.format(age.total_seconds()))
    settings = new_archive() if "PostgreSQL" in request.param else {}
    if request.param.startswith("backup"):
        shutil.rmtree(folder / "data")
        bnsite(folder / "data", "restore", folder / "backup", command=command, **settings)
    elif settings:
        (folder / "data/bnsite.sqlite3").unlink()
        settings = released.load_into_postgres(folder)
    with Site(folder, "--no-worker", command=command, alone=True, **settings) as site:
        before_jobs = answers_of(site, facts)
        site.workers.append(site.start_worker())
        Api(site, facts["tokens"]["root"]).drain()
        yield Upgraded(site, facts, before_jobs, answers_of(site, facts))


def test_the_api_answers_as_it_did(upgraded):
    assert_same(released_answers(upgraded.facts), upgraded.before_jobs)


def test_it_still_does_when_the_queue_has_drained(upgraded):
    assert_same(lasting(released_answers(upgraded.facts)), upgraded.after_jobs)


def test_each_typed_word_now_has_time_to_be_read(upgraded):
    every = (own for question, own in upgraded.before_jobs.items() if question.endswith("/words/"))
    typed = [word for words in every for word in words if word["origin"] == "corrected"]

    assert min(word["end"] - word["start"] for word in typed) >= BRIEF


@pytest.fixture
def admin(upgraded):
    return Api(upgraded.site, upgraded.facts["tokens"]["root"])


def named(api, path, name):
    (row,) = (row for row in api.rows(path) if name in (row.get("name"), row.get("title")))
    return row


def said_in(api, title):
    words = api.get(f"recordings/{named(api, 'recordings/', title)['id']}/words/")
    return " ".join(word["text"] for word in words)


def titles_found(api, query):
    return {hit["recording"]["title"] for hit in api.get(f"search/?q={query}")["results"]}


def bring_back(admin, kind, name):
    admin.post(f"bin/{kind}/{named(admin, f'bin/{kind}/', name)['id']}/")
    admin.drain()


def test_a_password_still_opens_the_site(upgraded):
    with httpx.Client(base_url=upgraded.site.address, trust_env=False) as browser:
        form = {"csrfmiddlewaretoken": browser.get("/login/").cookies["bnsite_csrf"]}
        form |= {"username": "anna", "password": upgraded.facts["passwords"]["anna"]}
        browser.post("/login/", data=form)

        assert "Ferries" in browser.get("/desk/").text


def test_a_deactivated_person_stays_out(upgraded):
    with pytest.raises(AssertionError, match="401"):
        Api(upgraded.site, upgraded.facts["tokens"]["gone"]).get("users/me/")


def test_the_recording_that_was_waiting_is_transcribed(admin):
    assert "storm" in said_in(admin, "waiting")


def test_the_job_that_had_failed_is_the_only_failure_and_can_be_tried_again(admin):
    (job,) = admin.rows("jobs/?state=failed")

    admin.send("PATCH", f"collections/{job['collection']}/", json={"model": WHISPER})
    admin.post(f"jobs/{job['id']}/steer/", action="retry")
    admin.drain()

    assert "storm" in said_in(admin, "failed")


def test_a_recording_that_was_binned_while_it_waited_is_transcribed_on_its_return(admin):
    bring_back(admin, "recordings", "withdrawn")

    assert "railway" in said_in(admin, "withdrawn")


@pytest.mark.parametrize(
    ("kind", "name", "query", "title"),
    [("recordings", "binned", "strike", "binned"), ("collections", "Old", "severe", "old")],
)
def test_what_comes_back_from_the_bin_is_found_again(admin, kind, name, query, title):
    assert title not in titles_found(admin, query)

    bring_back(admin, kind, name)

    assert eventually(lambda: title in titles_found(admin, query))


def test_a_report_comes_back_from_the_bin(admin):
    bring_back(admin, "reports", "A mistake")

    assert "Agency" in named(admin, "comparisons/", "A mistake")["verdict"]


def test_the_half_sent_upload_is_finished_and_gets_the_details_that_awaited_it(admin):
    upload = named(admin, "uploads/", "later.opus")

    rest = released.HALF_SENT[upload["received"] :]
    admin.send("PUT", f"uploads/{upload['id']}/slice/?offset={upload['received']}", content=rest)
    admin.drain()

    assert "ferry" in said_in(admin, "later")
    assert named(admin, "recordings/", "later")["channel"] == "ETV"


def test_a_new_sheet_and_a_new_upload_are_taken(admin):
    tapes = named(admin, "collections/", "Tapes")["id"]
    sheet = {"file": ("new.csv", "File,Programme\nnew.opus,Late news\n")}
    content = released.clip("tuesday-morning", 22_000)

    admin.post(f"sheets/{admin.upload('sheets/', sheet, collection=tapes)['id']}/apply/")
    upload = admin.post("uploads/", collection=tapes, name="new.opus", size=len(content))
    admin.send("PUT", f"uploads/{upload['id']}/slice/?offset=0", content=content)
    admin.drain()

    assert "storm" in said_in(admin, "new")
    assert named(admin, "recordings/", "new")["programme"] == "Late news"


def test_a_new_correction_is_found_beside_the_old(admin):
    words = admin.get(f"recordings/{MONDAY_EVENING}/words/")
    word = next(word for word in words if word["text"] == "builder")

    asked = {"start": word["start"], "end": word["end"], "was": "builder", "text": "thatcher"}
    admin.post(f"recordings/{MONDAY_EVENING}/corrections/", **asked)

    assert eventually(lambda: titles_found(admin, "thatcher+tarpaulin") == {"Monday evening"})


def test_the_old_edits_outlast_a_rescore(admin):
    def given_titles_and_kinds():
        stories = admin.rows(f"stories/?recording__collection={DEMO}")
        return [(one["title"] in GIVEN_TITLES and one["title"], one["kind"]) for one in stories]

    before = given_titles_and_kinds()

    assert admin.post(f"collections/{DEMO}/rescore/")["count"] == 4
    admin.drain()

    assert given_titles_and_kinds() == before
    assert {title for title, _ in before} >= GIVEN_TITLES
    assert "tarpaulin" in said_in(admin, "Monday evening")
    assert "electric" not in said_in(admin, "Monday evening")
    assert "record breaking number" in said_in(admin, "Monday morning")


def test_the_upgraded_archive_is_backed_up_and_restored_whole(upgraded, admin, tmp_path):
    site, settings = upgraded.site, new_archive() if is_newsroom() else {}
    admin.drain()
    # Into the folder of the release's backup, as a nightly run would.
    site.run("backup", site.folder / "backup")
    bnsite(tmp_path / "data", "restore", site.folder / "backup", **settings)

    with Site(tmp_path, "--no-worker", command=site.command, alone=True, **settings) as copy:
        answers = answers_of(copy, upgraded.facts)

    assert_same(answers_of(site, upgraded.facts), answers)
