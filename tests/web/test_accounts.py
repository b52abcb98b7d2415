import re

import pytest

from arena.accounts import tokens
from arena.accounts.models import User
from tests.accounts.visits import sign_up
from tests.cast import PASSWORD


def test_signing_up_logs_in_and_leads_to_a_first_submission(client, db):
    assert sign_up("newcomer", client).url == "/submit/"
    assert "newcomer" in client.get("/account/").text


@pytest.mark.parametrize("name", ["OWNER", "House", "..", "a b", "<b>", "\u043ewner", "a\0", "x" * 31, ""])
def test_a_taken_or_misleading_name_is_refused(client, owner, name):
    response = sign_up(name, client)
    assert list(response.context["form"].errors) == ["username"]
    assert User.objects.count() == 1


@pytest.mark.parametrize("onward", ["https://elsewhere.example/", "//elsewhere.example/", "logout"])
def test_signing_up_never_leads_off_the_site(client, db, onward):
    assert sign_up("newcomer", client, f"/signup/?next={onward}").url == "/submit/"


def test_a_user_logs_in_with_any_letter_case_and_out_again(client, owner):
    assert "do not match" in client.post("/login/", {"username": "owner", "password": "wrong"}).text
    assert client.post("/login/", {"username": "Owner", "password": PASSWORD}).url == "/"
    assert client.get("/account/").status_code == 200
    client.post("/logout/")
    assert client.get("/account/").url == "/login/?next=/account/"


def test_a_password_is_changed(client, owner):
    client.force_login(owner)
    new = {"old_password": PASSWORD, "new_password1": "another long one", "new_password2": "another long one"}
    assert "is changed" in client.post("/account/password/", new, follow=True).text
    assert client.login(username="owner", password="another long one")


def test_a_token_is_shown_once_and_works_until_its_owner_revokes_it(client, owner, rival):
    client.force_login(owner)
    response = client.post("/account/", {"name": "laptop"})
    secret = re.search(r'id="new-token">([^<]+)', response.text)[1]
    assert "no-store" in response["Cache-Control"]
    assert secret not in client.get("/account/").text

    revoke = f"/account/tokens/{owner.tokens.get().pk}/revoke/"
    client.force_login(rival)
    assert client.post(revoke).status_code == 404
    assert tokens.holder_of(secret) == owner
    client.force_login(owner)
    client.post(revoke)
    assert tokens.holder_of(secret) is None


def test_a_user_has_at_most_twenty_tokens(client, owner):
    for _ in range(20):
        tokens.issue(owner)
    client.force_login(owner)
    assert "Revoke one first" in client.post("/account/", {"name": "more"}).text
    assert owner.tokens.count() == 20
