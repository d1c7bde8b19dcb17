"""Press every button of every page: twice, after a reload, and after the login has ended.

A new form is found by itself. If it must be filled in to do anything, add that to `typed`; if only
some state of the archive shows it, add that to `fill_archive`.
"""

import copy
from contextlib import contextmanager

import pytest
from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.test import Client

from bnsite.accounts.models import issue_token
from bnsite.archive.models import Recording
from bnsite.desk.bookmarks import add_bookmark
from bnsite.desk.searches import save_search
from bnsite.evaluation.models import Draft
from bnsite.jobs.models import Job
from bnsite.names.models import Mention
from bnsite.search import index
from bnsite.workflows import bin
from tests.support.airings import give_sound
from tests.support.everything import address, one_of_everything
from tests.support.forms import Browser, Press, presses_in
from tests.support.routes import routes

PASSWORD = "the old password"
WARNING = "cannot be undone"
# Pages that show their forms only when asked for something.
QUERIES = {
    "search": ["q=hit"],
    "from-names": ["pattern={channel}"],
    "edit-recordings": ["every=on&action=edit", "every=on&action=remove"],
}
UNWATCHED = {"accounts.submission", "sessions.session"}
# These delete rows, but one more click puts things back.
UNDOABLE = {"remove-bookmark", "edit-story"}
# This deletes none, and cannot be undone all the same.
FINAL = {"renew-feed"}


def typed(ids):
    """Route -> what a person, or the page's script, puts in its forms."""
    examples = "".join(f"Story {n} of {topic},{topic}\n" for n in range(9) for topic in "ab")
    return {
        "login": {"username": "owner", "password": PASSWORD},
        "password": {
            "old_password": PASSWORD,
            "new_password1": "quite a new one",
            "new_password2": "quite a new one",
        },
        "account": {"name": "A script"},
        "people": {"username": "anna"},
        "add-collection": {"name": "Mornings"},
        "collection-settings": {"name": "Renamed"},
        "add-correction": {"start": 0, "end": 0.9, "text": "One"},
        "edit-story": {"story": ids["story"], "title": "Gales", "at": 2},
        "name-voice": {"number": 1, "name": "Anna"},
        "add-bookmark": {"recording": ids["recording"], "time": 2, "list": "Weather"},
        "mark-example": {"start": 0, "end": 3},
        "edit-recordings": {"recording": ids["recording"], "channel": "North"},
        "glossary": {"glossary": "Siobhan"},
        "decide-name": {"name": "Zanzibari"},
        "upload": {"uploads": ("notes.dat", b"Not sound.")},
        "captions": {"file": ("a.srt", b"1\n00:00:00,000 --> 00:00:03,000\nA storm hit.\n")},
        "texts": {"uploads": ("more.txt", b"A gale hit the coast.")},
        "references": {"uploads": ("Bulletin.txt", b"A storm hit.")},
        "metadata": {"file": ("list.csv", b"File,Channel\na.mp3,North\n")},
        "topics": {"examples": ("topics.csv", f"text,topic\n{examples}".encode())},
    }


def fill_archive(transcribed, owner, browser):
    """Put the archive in a state that shows every form."""
    ids = one_of_everything(transcribed)
    recording = Recording.objects.get(pk=ids["recording"])
    collection = recording.collection
    give_sound(recording, "monday-evening")
    recording.transcripts.update(model="a/b")
    mark = add_bookmark(owner, recording, 0, "Storms")
    issue_token(owner.pk, "A script")
    save_search(owner, "q=storm")
    bin.discard(binned := transcribed("Old news."))
    for one in (recording, transcribed("Another storm hit.", doubtful_date="03-04-2024")):
        Job.objects.create(
            kind="transcribe", collection=one.collection, recording=one, priority=1, state="failed"
        )
    collection.uploads.create(name="half.mp3", size=9, state="receiving")
    collection.chosen_models = {"en": {"model": "a/b", "passed_over": ["It did not load."]}}
    collection.save()
    upload = browser.button(f"/collections/{collection.pk}/references/", "Preview")
    browser.press(upload.filled(uploads=("Zanzibar.txt", b"A gale hit.")))
    Mention.objects.create(
        story=recording.stories.get(), text="Zanzibur", key="snsp", standing=0, start=3, end=4
    )
    collection.name_decisions.create(name="Okonsky")
    index.catch_up()
    return ids | {"list": mark.list_id, "binned": binned.pk, "draft": Draft.objects.latest("pk").pk}


def rows():
    found = {}
    with connection.cursor() as cursor:
        for model in apps.get_models(include_auto_created=True):
            if model._meta.label_lower not in UNWATCHED:
                cursor.execute(f'SELECT * FROM "{model._meta.db_table}" ORDER BY 1')
                found[model._meta.label_lower] = cursor.fetchall()
    return found


def changed(before, after):
    return {table for table in before if before[table] != after[table]}


@contextmanager
def undone(browser):
    cookies = copy.deepcopy(browser.cookies)
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
    browser.cookies = cookies


def pages_of(ids):
    for route, name in routes():
        if not route.startswith("/api/"):
            own = ids | {"recording": ids["binned"]} if name == "purge" else ids
            yield from (f"{address(route, own)}?{query}" for query in QUERIES.get(name, [""]))


def check_double_click_and_reload(browser, press, before):
    """Return the first answer, and the rows after it."""
    cookies = copy.deepcopy(browser.cookies)
    first, after = browser.press(press), rows()
    assert first.status_code not in (403, 404, 405), "the button leads nowhere"
    if not changed(before, after):
        return first, after
    is_page = first.status_code != 302 and "json" not in first["Content-Type"]
    assert not is_page, "a reload would send it again"
    # The second click may leave before or after the first answer's cookies have come.
    for jar in (browser.cookies, cookies):
        browser.cookies = jar
        second = browser.press(press)
        assert second.status_code == first.status_code
        assert second.content == first.content
        assert second.get("Location") == first.get("Location")
        assert second.cookies.output() == first.cookies.output()
    assert not changed(after, rows()), "a double click did it twice"
    if first.status_code == 302:
        assert browser.get(first["Location"], follow=True).status_code == 200
    return first, after


def check_ended_login(browser, press, before, after):
    del browser.cookies[settings.SESSION_COOKIE_NAME]
    refusal = browser.press(press, follow=True)
    assert not changed(before, rows())
    if press.route == "logout":
        assert browser.log_in("owner", PASSWORD, refusal)["Location"] == "/"
        return
    assert "Your login ha" in refusal.text
    offer = browser.log_in("owner", PASSWORD, refusal)
    if press.route == "password":
        assert PASSWORD not in refusal.text
        assert offer["Location"].endswith("/password/")
        return
    sent = browser.press(browser.button(offer, "Send it").filled(**press.files), follow=True)
    assert sent.status_code < 300
    assert sent.resolver_match.url_name != "login"
    assert changed(before, rows()) | {"auth.user"} == changed(before, after) | {"auth.user"}


def check(browser, press, before):
    """Return whether the button did anything, and the buttons that it led to if it did not."""
    with undone(browser):
        answer, after = check_double_click_and_reload(browser, press, before)
    if not changed(before, after) and press.route != "logout":
        # It may have asked first, or be the first of two steps.
        return False, presses_in(answer)
    if press.route != "login":
        with undone(browser):
            check_ended_login(browser, press, before, after)
    lost = [table for table in before if len(after[table]) < len(before[table])]
    is_binned = "the bin" in press.words and any(len(after[t]) > len(before[t]) for t in before)
    is_warned = WARNING in press.words or is_binned or press.route in UNDOABLE
    assert is_warned or not lost, f"it deletes from {lost} without saying “This {WARNING}.”"
    assert WARNING in press.words or press.route not in FINAL, "it does not ask first"
    return True, []


def walk(browser, waiting, entries):
    """Check these buttons and all that they lead to. Return the routes that did anything."""
    before, pressed, effective, faults = rows(), set(), set(), []
    while waiting:
        press = waiting.pop(0)
        if (key := (press.action, press.label, WARNING in press.words)) not in pressed:
            pressed.add(key)
            try:
                did, more = check(browser, press.filled(**entries.get(press.route, {})), before)
                effective |= {press.route} if did else set()
                waiting += more
            except AssertionError as error:
                faults.append(f"“{press.label}” on {press.route}: {str(error).splitlines()[0]}")
    assert not faults, "\n".join(faults)
    return effective


def takes_posts(user, pages):
    """Return the routes whose view does not refuse a POST."""
    client, found = Client(), set()
    client.force_login(user)
    for page in pages:
        with undone(client):
            if (answer := client.post(page)).status_code != 405:
                found.add(answer.resolver_match.url_name)
    return found


@pytest.mark.slow
def test_every_form_survives_a_reload_a_double_click_and_an_ended_login(db, request):
    owner, browser = User.objects.create_user("owner", password=PASSWORD, is_staff=True), Browser()
    browser.log_in("owner", PASSWORD)
    effective = walk(browser, presses_in(browser.get("/")), {})

    ids = fill_archive(request.getfixturevalue("transcribed"), owner, browser)
    pages, entries = list(pages_of(ids)), typed(ids)
    buttons = [press for page in pages for press in presses_in(browser.get(page))]
    # Scripts add the token to these two forms, and make the first one's other fields too.
    token = {"csrfmiddlewaretoken": buttons[0].fields["csrfmiddlewaretoken"]}
    page = f"/recordings/{ids['recording']}/"
    buttons.append(Press(page, f"{page}corrections/", "Save", token))
    entries["add-bookmark"] |= token
    effective |= walk(browser, buttons, entries)

    assert takes_posts(owner, pages) - effective == set()
