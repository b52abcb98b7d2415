import pytest
from django.contrib.sessions.models import Session
from django.test import Client
from limits import parse

from arena.accounts import throttles
from arena.accounts.cleanup import AccountSweeper
from arena.accounts.models import Tally, User
from arena.web.access.clients import address_of
from tests.accounts.visits import at_once, let_pass, log_in, sign_up
from tests.cast import PASSWORD


def guess(name, times, **options):
    return [log_in(name, "wrong", **options).status_code for _ in range(times)]


def test_a_class_of_120_signs_up_and_logs_in_together_though_each_mistypes(db):
    for number in range(120):
        assert sign_up(f"student{number}").status_code == 302
        for _ in range(3):
            with pytest.raises(KeyError), throttles.guess(f"student{number}", "127.0.0.1"):
                raise KeyError
    assert {log_in(f"student{number}").status_code for number in range(120)} == {302}


@pytest.mark.parametrize("path", ["/login/", "/admin/login/"])
def test_ten_wrong_passwords_shut_the_guesser_out_for_five_minutes_and_no_longer(staff, rival, path):
    assert guess("staff", 5, path=path) + guess("STAFF", 6) == [200] * 10 + [429]
    refusal = log_in("staff", path=path)
    assert (refusal.status_code, "Try again in 5 minutes" in refusal.text) == (429, True)
    assert log_in("rival").status_code == log_in("staff", REMOTE_ADDR="192.0.2.1").status_code == 302
    let_pass(minutes=4)
    assert "Try again in 1 minute." in log_in("staff", "wrong").text
    let_pass(minutes=1)
    assert log_in("staff", path=path).status_code == 302


def test_right_passwords_are_never_counted(owner):
    assert {log_in("owner").status_code for _ in range(12)} == {302}


def test_guesses_from_many_addresses_are_stopped_but_not_the_owners_own_browser(client, owner, rival):
    for name in ("owner", "rival"):  # A computer that they share.
        log_in(name, client=client)
        client.post("/logout/")
    for address in ("127.0.0.1", "192.0.2.1", "192.0.2.2"):
        assert guess("owner", 10, REMOTE_ADDR=address) == [200] * 10
    assert guess("owner", 1, REMOTE_ADDR="192.0.2.3") == [429]
    log_in("rival", client=(rivals := Client()))
    assert log_in("owner", client=rivals).status_code == 429
    assert log_in("owner", client=client).status_code == 302
    assert guess("owner", 11, client=client) == [200] * 10 + [429]


def test_one_address_cannot_try_every_account(owner, monkeypatch):
    monkeypatch.setattr(throttles, "GUESSES_FROM_AN_ADDRESS", parse("3 per 5 minutes"))
    assert [guess(f"user{number}", 1) for number in range(4)] == [[200], [200], [200], [429]]
    assert log_in("owner", REMOTE_ADDR="192.0.2.1").status_code == 302


def test_guesses_made_at_once_do_not_slip_through(transactional_db):
    assert at_once(lambda _: log_in("owner", "wrong").status_code, 16).count(200) == 10


def test_a_session_left_open_gives_no_unlimited_guesses(client, staff):
    client.force_login(staff)
    for _ in range(5):
        client.post("/account/password/", {"old_password": "wrong"})
        client.post("/account/email/", {"password": "wrong"})
    assert client.post("/account/password/", {"old_password": PASSWORD}).status_code == 429
    assert client.post("/account/email/", {"password": PASSWORD}).status_code == 429
    assert client.post("/admin/password_change/").url == "/account/password/"


def test_one_address_makes_only_so_many_accounts_an_hour(db, settings):
    settings.BOTYARD_SIGN_UPS_PER_HOUR = 2
    assert [sign_up(name).status_code for name in ("a", "a", "b", "c")] == [302, 200, 302, 429]
    assert User.objects.count() == 2
    let_pass(hours=1)
    assert sign_up("c").status_code == 302


@pytest.mark.parametrize(
    ("proxies", "forwarded", "address"),
    [
        (0, "192.0.2.1", "127.0.0.1"),
        (1, "192.0.2.1", "192.0.2.1"),
        (1, "198.51.100.7, 192.0.2.1", "192.0.2.1"),
        (2, "203.0.113.5, 198.51.100.7,192.0.2.1", "198.51.100.7"),
        (1, "192.0.2.1:4711", "192.0.2.1"),
        (1, "::ffff:192.0.2.1", "192.0.2.1"),
        (1, "2001:db8:1:2:3:4:5:6", "2001:db8:1:2::/64"),
        (1, "192.0.2.1, junk", "127.0.0.1"),
        (1, "", "127.0.0.1"),
    ],
)
def test_only_the_sites_own_proxies_say_where_a_client_is(rf, settings, proxies, forwarded, address):
    settings.BOTYARD_PROXIES = proxies
    assert address_of(rf.get("/", headers={"X-Forwarded-For": forwarded})) == address


def test_tallies_name_nobody_and_are_swept_away_with_old_sessions(owner):
    log_in("owner")
    Session.objects.update(expire_date="2000-01-01T00:00Z")
    let_pass(minutes=5)
    guess("typed here", 1)
    assert not [tally for tally in Tally.objects.all() if "typed" in tally.key or "127.0" in tally.key]
    AccountSweeper().sweep()
    assert (Session.objects.count(), Tally.objects.count()) == (0, 3)
