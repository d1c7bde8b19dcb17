import re

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client

from bnsite.accounts.models import Token, issue_token
from bnsite.archive.models import Collection
from bnsite.desk.models import SavedSearch


def secret_in(response):
    return re.search(r'class="secret">(.*?)<', response.text)[1]


def log_in(name, password, address="127.0.0.1"):
    return (
        Client()
        .post("/login/", {"username": name, "password": password}, REMOTE_ADDR=address)
        .status_code
    )


def test_an_admin_adds_a_person_who_can_then_log_in(admin):
    password = secret_in(
        admin.post("/people/", {"username": "anna", "role": "evaluator"}, follow=True)
    )

    assert log_in("anna", password) == 302
    assert admin.get("/api/v1/users/?username=anna").json()["results"][0]["role"] == "evaluator"
    assert "already exists" in admin.post("/people/", {"username": "anna", "role": "admin"}).text


def test_a_new_collection_is_for_admins_unless_its_maker_says_otherwise(admin, journalist):
    admin.post("/collections/new/", {"name": "Quiet"})
    admin.post("/api/v1/collections/", {"name": "Quiet too"})
    member = User.objects.get(username="journalist").pk
    admin.post("/collections/new/", {"name": "Shared", "audience": "chosen", "members": [member]})

    assert Collection.objects.count() == 3
    assert [one["name"] for one in journalist.get("/api/v1/collections/").json()["results"]] == [
        "Shared"
    ]


def test_deactivation_ends_logins_tokens_and_feeds_for_good(admin, journalist, client):
    token = secret_in(journalist.post("/account/", {"name": "script"}, follow=True))
    journalist.post("/desk/searches/", {"parameters": "q=storm"})
    feed, person = SavedSearch.objects.get().secret, User.objects.get(username="journalist")

    def statuses():
        me = client.get("/api/v1/users/me/", headers={"Authorization": f"Bearer {token}"})
        return me.status_code, client.get(f"/feeds/{feed}.atom").status_code

    assert statuses() == (200, 200)
    assert token not in str(Token.objects.values())
    for action in ("deactivate", "activate"):
        admin.post(f"/people/{person.pk}/", {"action": action})

    assert statuses() == (401, 404)
    assert journalist.get("/").status_code == 302


@pytest.mark.parametrize(
    "change", [{"action": "deactivate"}, {"action": "role", "role": "journalist"}]
)
def test_the_last_admin_stays(admin, change):
    page = admin.post(f"/people/{User.objects.get().pk}/", change, follow=True)

    assert "This is the only admin" in page.text


def test_guessing_passwords_is_stopped_without_locking_others_out(db):
    for name in ("anna", "boris"):
        User.objects.create_user(name, password="right")

    assert [log_in("anna", "wrong") for _ in range(5)] == [200] * 4 + [429]
    assert log_in("anna", "right") == 429
    assert log_in("boris", "right") == log_in("anna", "right", "127.0.0.2") == 302


def test_pages_allow_no_inline_or_outside_script(client, db):
    policy = client.get("/login/")["Content-Security-Policy"]

    assert "default-src 'self'" in policy
    assert "unsafe" not in policy


@pytest.fixture
def anna(db):
    return User.objects.create_user("anna", password="the old one")


def reset_on_the_page(admin, user, monkeypatch):
    return secret_in(admin.post(f"/people/{user.pk}/", {"action": "password"}, follow=True))


def reset_through_the_api(admin, user, monkeypatch):
    return admin.post(f"/api/v1/users/{user.pk}/password/").json()["secret"]


def reset_by_command(admin, user, monkeypatch):
    monkeypatch.setattr("getpass.getpass", lambda prompt: "quite a new one")
    call_command("changepassword", user.username)
    return "quite a new one"


@pytest.mark.parametrize("reset", [reset_on_the_page, reset_through_the_api, reset_by_command])
def test_a_reset_ends_a_lockout_and_all_that_the_old_password_gave(admin, anna, reset, monkeypatch):
    own = Client()
    own.force_login(anna)
    own.post("/desk/searches/", {"parameters": "q=storm"})
    feed, (_, token) = SavedSearch.objects.get().secret, issue_token(anna.pk, "script")
    assert [log_in("anna", "wrong") for _ in range(5)][-1] == 429

    password = reset(admin, anna, monkeypatch)

    assert log_in("anna", password) == 302
    me = Client().get("/api/v1/users/me/", headers={"Authorization": f"Bearer {token}"})
    assert me.status_code == 401
    assert Client().get(f"/feeds/{feed}.atom").status_code == 404
    assert own.get("/").status_code == 302


@pytest.mark.parametrize(("choice", "left"), [({}, 0), ({"keeps_tokens": "on"}, 1)])
def test_changing_your_own_password_revokes_tokens_unless_you_keep_them(client, anna, choice, left):
    client.force_login(anna)
    issue_token(anna.pk, "script")
    new = {"new_password1": "quite a new one", "new_password2": "quite a new one"}

    client.post("/password/", {"old_password": "the old one", **new, **choice})

    assert log_in("anna", "quite a new one") == 302
    assert Token.objects.count() == left


@pytest.mark.parametrize(
    ("taken", "wanted"), [("anna", "Anna"), ("Øyvind", "øYVIND"), ("anna", "Ａnna")]
)
def test_a_name_is_taken_in_every_letter_case(admin, taken, wanted):
    User.objects.create_user(taken)
    person = {"username": wanted, "role": "journalist"}

    assert f"{taken} already exists" in admin.post("/people/", person).text
    assert admin.post("/api/v1/users/", person).status_code == 400
    assert User.objects.count() == 2


def test_two_older_names_that_differ_in_case_both_go_on_working(admin, anna):
    other = User.objects.create_user("Anna", password="her own")
    admin.post(f"/people/{other.pk}/", {"action": "role", "role": "evaluator"})

    assert log_in("anna", "the old one") == 302
    assert log_in("Anna", "her own") == 302
    assert log_in("Anna", "the old one") == 200
    assert log_in("Anna", reset_on_the_page(admin, other, None)) == 302
    assert log_in("anna", "the old one") == 302


@pytest.mark.parametrize("audience", ["admins", "everyone"])
def test_ticked_people_are_chosen_with_no_change_of_audience(admin, anna, audience):
    # As an earlier version left it: ticked, and ignored.
    found = Collection.objects.create(name="Quiet", audience=audience)
    found.members.add(anna)
    settings = f"/collections/{found.pk}/settings/"
    assert admin.get(settings).context["form"]["members"].value() == []

    ticked = {"name": "Quiet", "audience": audience, "members": [anna.pk]}
    page = admin.post(settings, ticked, follow=True)

    assert "Who sees it: admins and chosen people." in page.text
    assert Collection.objects.visible_to(anna).get().audience == "chosen"


def test_a_collection_can_be_closed_without_unticking_its_people(admin, anna):
    admin.post("/collections/new/", {"name": "A", "audience": "admins", "members": [anna.pk]})
    found = Collection.objects.visible_to(anna).get()

    closed = {"name": "A", "audience": "admins", "members": [anna.pk]}
    admin.post(f"/collections/{found.pk}/settings/", closed)
    admin.patch(f"/api/v1/collections/{found.pk}/", {"name": "B"}, "application/json")

    assert Collection.objects.get().name == "B"
    assert not Collection.objects.visible_to(anna)


def test_ticking_people_while_choosing_another_audience_is_refused(admin, anna):
    both = {"name": "A", "audience": "everyone", "members": [anna.pk]}

    assert "or untick the people" in admin.post("/collections/new/", both).text
    assert not Collection.objects.exists()


@pytest.mark.parametrize(
    ("given", "audience"), [({}, "chosen"), ({"audience": "admins"}, "admins")]
)
def test_the_api_lets_members_in_unless_it_is_given_an_audience(admin, anna, given, audience):
    asked = {"name": "A", "members": [anna.pk], **given}

    made = admin.post("/api/v1/collections/", asked, "application/json")

    assert made.json()["audience"] == audience


def test_a_member_who_became_an_admin_stops_no_change_and_stays_a_member(admin, anna):
    found = Collection.objects.create(name="A", audience="chosen")
    found.members.add(anna)
    admin.post(f"/people/{anna.pk}/", {"action": "role", "role": "admin"})

    changed = admin.patch(f"/api/v1/collections/{found.pk}/", {"name": "B"}, "application/json")

    assert changed.status_code == 200
    assert changed.json()["members"] == [anna.pk]
    assert (
        f'value="{anna.pk}" id="id_members_0" checked'
        in admin.get(f"/collections/{found.pk}/settings/").text
    )
