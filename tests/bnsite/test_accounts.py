import re

import pytest
from django.contrib.auth.models import User
from django.test import Client

from bnsite.accounts.models import Token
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
    password = secret_in(admin.post("/people/", {"username": "anna", "role": "evaluator"}))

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
    token = secret_in(journalist.post("/account/", {"name": "script"}))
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
