import pytest
from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.test import Client

from arena.accounts import resets, users
from arena.accounts.models import User
from tests.accounts.test_resets import use
from tests.accounts.visits import log_in


def on_the_people_page(admin, user, suspended):
    admin.post(f"/people/{user.pk}/{'suspend' if suspended else 'restore'}/")


def in_the_admin(admin, user, suspended):
    fields = {"username": user.username, "date_joined_0": "2026-01-01", "date_joined_1": "12:00"}
    admin.post(f"/admin/accounts/user/{user.pk}/change/", fields | ({} if suspended else {"is_active": "on"}))


@pytest.mark.parametrize("set_suspended", [on_the_people_page, in_the_admin])
def test_links_and_sessions_stay_ended_after_restore(client, owner, set_suspended):
    (admin := Client()).force_login(User.objects.create_superuser("root"))
    client.force_login(owner)
    link = resets.reset_path(owner)
    for suspended in (True, False):
        set_suspended(admin, owner, suspended)
        assert User.objects.get(pk=owner.pk).is_active != suspended
    assert (client.get("/account/").status_code, use(link)) == (302, False)
    log_in("owner", client=client)
    assert client.get("/account/").status_code == 200


def test_restoring_an_account_that_is_not_suspended_ends_nothing(client, owner):
    client.force_login(owner)
    users.set_suspended(owner, False)
    assert client.get("/account/").status_code == 200


def test_a_new_link_ends_earlier_ones_and_no_session(client, owner):
    client.force_login(owner)
    earlier, later = resets.reset_path(owner), resets.reset_path(owner)
    assert client.get("/account/").status_code == 200
    assert [use(earlier), use(later)] == [False, True]


def test_sessions_and_links_made_by_the_first_release_still_work(owner):
    class FirstRelease(PasswordResetTokenGenerator):
        def _make_hash_value(self, user, timestamp):
            return f"{super()._make_hash_value(user, timestamp)}(True, False, False)"

    assert resets.TOKENS.check_token(owner, FirstRelease().make_token(owner))
    assert owner.get_session_auth_hash() == AbstractBaseUser.get_session_auth_hash(owner)


def test_only_the_right_password_learns_of_a_suspension(client, owner):
    users.set_suspended(owner, True)
    assert "This account is suspended" in log_in("OWNER", client=client).text
    assert client.get("/account/").status_code == 302
    for name in ("owner", "nobody", "house"):
        page = log_in(name, "a guess").text
        assert "do not match" in page
        assert "suspended" not in page


def test_guesses_at_a_suspended_account_are_throttled(owner):
    users.set_suspended(owner, True)
    for _ in range(10):
        log_in("owner", "a guess")
    assert log_in("owner").status_code == 429
