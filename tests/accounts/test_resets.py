import re
import socket
from datetime import datetime, timedelta

import pytest
from django.contrib.auth.models import Permission
from django.test import Client

from arena.accounts import resets, tokens
from arena.accounts.models import User, house
from tests.accounts.visits import log_in, sign_up
from tests.cast import PASSWORD

NEW = "another long one"


def use(link):
    """Whether the link let a new browser choose a password and logged it in."""
    client = Client()
    form = client.get(link, follow=True).request["PATH_INFO"]
    client.post(form, {"new_password1": NEW, "new_password2": NEW})
    return client.get("/account/").status_code == 200


def ask_for_mail(mailbox, **meta):
    return Client().post("/reset/", {"email": mailbox}, **meta)


@pytest.fixture
def mailing(settings, db):
    settings.EMAIL_HOST, settings.BOTYARD_SITE = "127.0.0.1", "https://bots.example.org"


def test_a_link_from_staff_sets_a_password_once_and_ends_other_sessions(client, staff, owner):
    (elsewhere := Client()).force_login(owner)
    client.force_login(staff)
    link = re.search(r'id="reset-link">([^<]+)', client.post(f"/people/{owner.pk}/reset/").text)[1]
    assert [use(link), use(link)] == [True, False]
    assert (log_in("owner", NEW).status_code, log_in("owner").status_code) == (302, 200)
    assert elsewhere.get("/account/").status_code == 302


def test_a_link_lasts_three_days(owner, monkeypatch):
    link = resets.reset_path(owner)
    monkeypatch.setattr(resets.TOKENS, "_now", lambda: datetime.now() + timedelta(days=3, minutes=1))
    assert not use(link)


@pytest.mark.parametrize("change", [{"is_staff": True}, {"is_superuser": True}, {"is_active": False}])
def test_a_link_dies_when_its_accounts_rights_change(client, owner, change):
    link = resets.reset_path(owner)
    User.objects.update(**change)
    assert "no longer works" in client.get(link).text


def test_staff_cannot_take_over_or_shut_out_their_equals_or_betters(client, staff):
    root = User.objects.create_superuser("root")
    colleague = User.objects.create_user("colleague", is_staff=True)
    staff.user_permissions.set(Permission.objects.all())
    client.force_login(staff)
    for user in (root, colleague, staff, house()):
        for action in ("reset", "suspend", "restore"):
            assert client.post(f"/people/{user.pk}/{action}/").status_code == 403
        for page in ("change", "password", "delete"):
            assert client.post(f"/admin/accounts/user/{user.pk}/{page}/").status_code == 403
    for page in ("accounts/user/", "accounts/user/add/", "auth/group/add/", "accounts/token/"):
        assert client.get(f"/admin/{page}").status_code == 403
    client.force_login(root)
    assert client.post(f"/people/{colleague.pk}/reset/").status_code == 200
    assert client.get(f"/admin/accounts/user/{colleague.pk}/change/").status_code == 200


def test_a_suspended_user_loses_session_password_and_tokens_until_restored(client, staff, owner):
    secret = tokens.issue(owner)
    (own := Client()).force_login(owner)
    client.force_login(staff)
    client.post(f"/people/{owner.pk}/suspend/")
    assert (own.get("/account/").status_code, log_in("owner").status_code) == (302, 200)
    assert tokens.holder_of(secret) is None
    client.post(f"/people/{owner.pk}/restore/")
    assert (log_in("owner").status_code, tokens.holder_of(secret)) == (302, owner)


def test_with_no_mail_server_the_site_asks_for_no_address_and_points_to_staff(client, db):
    assert 'name="email"' not in client.get("/signup/").text
    assert "staff for a reset link" in client.get("/reset/").text


def test_a_mailed_link_names_the_site_whatever_host_was_asked_for(mailing, mailoutbox):
    sign_up("ada", email="Ada@Example.org")
    sign_up("ada2", email="ada@example.org")
    known, unknown = ask_for_mail("ADA@example.org", HTTP_HOST="localhost:81"), ask_for_mail("b@example.org")
    assert (known.url, known.content) == (unknown.url, unknown.content)
    (mail,) = mailoutbox
    assert mail.to == ["ada@example.org"]
    first, _ = re.findall(r"https://bots.example.org(/reset/\S+)", mail.body)
    assert use(first)
    assert log_in("ada", NEW).status_code == 302


def test_a_mailbox_cannot_be_flooded(mailing, mailoutbox):
    sign_up("ada", email="ada@example.org")
    answers = [ask_for_mail("ada@example.org", REMOTE_ADDR=f"192.0.2.{number}") for number in range(4)]
    assert [answer.status_code for answer in answers] == [302, 302, 302, 429]
    assert len(mailoutbox) == 3


def test_a_mail_server_that_is_down_is_logged_and_gives_nothing_away(mailing, settings, caplog):
    sign_up("ada", email="ada@example.org")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_PORT = deaf.getsockname()[1]
        assert ask_for_mail("ada@example.org").status_code == 302
    assert "Could not mail a reset link for ada" in caplog.text


def test_changing_the_address_takes_the_password(client, mailing, owner):
    client.force_login(owner)
    for password, stored in (("wrong", ""), (PASSWORD, "new@example.org")):
        client.post("/account/email/", {"email": "new@example.org", "password": password})
        assert User.objects.get().email == stored
