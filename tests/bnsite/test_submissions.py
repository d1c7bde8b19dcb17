"""The edges of what test_forms.py asks of every form."""

import re
from dataclasses import replace
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db import OperationalError, connection
from django.utils import timezone

from bnsite.accounts.models import Submission, Token
from bnsite.archive.models import Collection
from bnsite.language_models.models import Text
from bnsite.web.submissions import once
from tests.support.forms import ORIGIN, Browser

PASSWORD = "the old password"


@pytest.fixture
def browser(db):
    User.objects.create_user("owner", password=PASSWORD, is_staff=True)
    browser = Browser()
    browser.log_in("owner", PASSWORD)
    return browser


@pytest.fixture
def make_token(browser):
    return browser.button("/account/", "Make a token").filled(name="A <b>script</b>")


def secrets_in(page):
    return re.findall(r'class="secret">(.*?)<', page.text)


def test_a_secret_outlasts_a_double_click_but_not_a_reload_and_is_stored_nowhere(
    browser, make_token
):
    (first,), (second,) = (secrets_in(browser.press(make_token, follow=True)) for _ in range(2))

    assert first == second
    assert secrets_in(browser.get("/account/")) == []
    assert Token.objects.count() == 1
    assert first.encode() not in b"".join(Submission.objects.values_list("answer", flat=True))
    assert first not in str([session.get_decoded() for session in Session.objects.all()])


def test_a_secret_is_not_shown_to_the_next_person_at_that_browser(browser, make_token):
    browser.press(make_token)
    browser.force_login(User.objects.create_user("next"))

    assert secrets_in(browser.get("/account/")) == []


def test_the_same_form_from_a_new_page_or_later_is_no_repeat(browser, make_token):
    browser.press(make_token)
    Submission.objects.update(expires=timezone.now() - timedelta(seconds=1))
    browser.press(make_token)
    browser.press(browser.button("/account/", "Make a token").filled(name="A <b>script</b>"))

    assert Token.objects.count() == 3


def test_going_back_to_an_earlier_choice_is_no_repeat(browser, collection):
    save = browser.button(f"/collections/{collection.pk}/settings/", "Save")

    for name in ("One", "Two", "One"):
        browser.press(save.filled(name=name))

    assert Collection.objects.get().name == "One"


def test_a_file_with_one_letter_changed_is_no_repeat(browser):
    add = browser.button("/texts/", "Upload")

    for content in (b"A gale hit.", b"A gate hit."):
        browser.press(add.filled(uploads=("a.txt", content)))

    assert [text.file.read() for text in Text.objects.order_by("pk")] == [
        b"A gale hit.",
        b"A gate hit.",
    ]


def test_a_repeat_of_what_never_finished_says_so(browser, make_token, monkeypatch):
    monkeypatch.setattr(once, "LONGEST_WAIT_SECONDS", 0.2)
    browser.press(make_token)
    Submission.objects.update(answer=None)

    answer = browser.press(make_token)

    assert answer.status_code == 409
    assert "has not finished" in answer.text
    assert Token.objects.count() == 1


def test_one_wrong_password_sent_again_and_again_still_counts(browser):
    guesser = Browser()
    guess = guesser.button("/login/", "Log in").filled(username="owner", password="wrong")

    assert [guesser.press(guess).status_code for _ in range(5)] == [200] * 4 + [429]


def test_what_was_typed_outlasts_lost_cookies_a_wrong_password_and_a_reload(browser, make_token):
    browser.cookies.clear()
    page = browser.log_in("owner", "wrong", browser.press(make_token))
    log_in = browser.button(page, "Log in").filled(username="owner", password=PASSWORD)
    browser.press(log_in)
    Submission.objects.all().delete()

    offer = browser.press(log_in)
    assert "A &lt;b&gt;script" in offer.text
    assert not Token.objects.exists()
    browser.press(browser.button(offer, "Send it"))

    assert Token.objects.get().name == "A <b>script</b>"


def test_a_form_from_before_a_login_in_another_tab_is_offered_again(browser, make_token):
    browser.log_in("owner", PASSWORD)

    browser.press(browser.button(browser.press(make_token), "Send it"))

    assert Token.objects.count() == 1


@pytest.mark.parametrize("origin", ["http://localhost:1", "null"])
def test_a_form_from_another_site_is_never_offered(browser, make_token, origin):
    answer = browser.press(make_token.filled(csrfmiddlewaretoken="a" * 64), Origin=origin)

    assert answer.status_code == 403
    assert "script" not in answer.text


def test_a_held_form_still_asks_first(browser, make_token):
    browser.press(make_token)
    revoke = browser.button("/account/", "Revoke")
    Session.objects.all().delete()
    offer = browser.log_in("owner", PASSWORD, browser.press(revoke))

    question = browser.press(browser.button(offer, "Send it"))

    assert "Revoke the token “A &lt;b&gt;script&lt;/b&gt;”?" in question.text
    assert "This cannot be undone." in question.text
    assert Token.objects.exists()


@pytest.mark.parametrize("label", ["New password", "Deactivate"])
def test_a_reset_and_a_deactivation_ask_first(browser, label):
    before = list(User.objects.values())

    assert "This cannot be undone." in browser.press(browser.button("/people/", label)).text
    assert list(User.objects.values()) == before


def test_a_script_is_told_that_the_login_has_ended(browser, make_token):
    Session.objects.all().delete()

    answer = browser.press(
        replace(make_token, action="/desk/bookmarks/"), Accept="application/json"
    )

    assert answer.status_code == 401
    assert answer.json() == {"error": "Your login has ended."}


def test_a_login_never_leads_to_an_address_that_takes_only_posts(client, db):
    answer = client.post("/people/1/", headers={"Referer": f"{ORIGIN}/people/"})

    assert answer["Location"].endswith("testserver/people/")


def test_the_address_of_a_form_explains_itself(browser):
    assert "only takes what a form sends" in browser.get("/people/1/").text


def test_a_script_merges_once_for_each_key(browser, transcribed):
    recording = transcribed("A storm hit.", "The ferry sailed.", "A vote was held.")
    merge = {"story": recording.stories.last().pk, "action": "merge"}

    def fetch(key):
        headers = {"X-CSRFToken": browser.cookies["bnsite_csrf"].value, "Idempotency-Key": key}
        headers["Accept"] = "application/json"
        return browser.post(f"/recordings/{recording.pk}/stories/", merge, headers=headers).json()

    assert [fetch("1")["message"] for _ in range(2)] == ["Saved.", "Saved."]
    assert recording.stories.count() == 2
    assert fetch("2").get("message") != "Saved."


@pytest.mark.django_db(transaction=True)
def test_a_form_is_carried_out_when_there_is_no_room_to_note_it(browser, make_token):
    def refuse_submissions(execute, sql, *rest):
        if "accounts_submission" in sql:
            raise OperationalError("database or disk is full")
        return execute(sql, *rest)

    with connection.execute_wrapper(refuse_submissions):
        answer = browser.press(make_token)

    assert answer.status_code == 302
    assert Token.objects.count() == 1
