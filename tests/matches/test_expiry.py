from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from arena.accounts import tokens
from arena.matches import expiry
from arena.matches.models import Match, SeatLog
from arena.matches.queue import queue_deal
from arena.matches.records import record_of
from arena.matches.terms import default_terms
from botyard.hosting.scheduler import STEPS
from engines import GAMES
from tests.cast import GAME, finish_next, ready


@pytest.fixture
def matches(owner):
    """One that finished 31 days ago and one 29 days ago. Every seat is the owner's, and has a log."""
    queue_deal(default_terms(GAMES[GAME]), [ready(owner)] * 2, "ladder")
    for days in (31, 29):
        match = finish_next(logs={0: "[start] hello\n", 1: "[start] hello\n"})
        Match.objects.filter(pk=match.pk).update(finished_at=timezone.now() - timedelta(days=days))
    return list(Match.objects.order_by("pk"))


def logged():
    return sorted(SeatLog.objects.values_list("seat__match", flat=True))


def test_old_logs_go_a_batch_at_a_time_and_their_moves_stay(matches, monkeypatch):
    old, new = matches
    record, sweeper = record_of(old), expiry.LogSweeper()
    monkeypatch.setattr(expiry, "BATCH", 1)
    sweeper.sweep()
    assert logged() == [old.pk, new.pk, new.pk]
    sweeper.sweep()
    sweeper.sweep()
    assert logged() == [new.pk, new.pk]
    assert record_of(Match.objects.get(pk=old.pk)) == record


def test_the_scheduler_sweeps_and_then_asks_nothing_for_a_while(matches, django_assert_num_queries):
    assert expiry.LogSweeper.sweep in [getattr(step, "__func__", None) for step in STEPS]
    sweeper = expiry.LogSweeper()
    sweeper.sweep()
    sweeper.sweep()
    with django_assert_num_queries(0):
        sweeper.sweep()


@pytest.mark.parametrize("days", [0, 999_999_999])
def test_logs_can_be_kept_for_ever(matches, settings, days):
    settings.BOTYARD_LOG_DAYS = days
    expiry.LogSweeper().sweep()
    assert len(logged()) == 4


def test_the_api_and_the_download_say_that_a_log_has_expired(matches, client, owner):
    expiry.LogSweeper().sweep()
    headers = {"Authorization": f"Bearer {tokens.issue(owner)}"}
    assert [
        client.get(f"/api/v1/matches/{m.pk}/logs", headers=headers).json()["items"][0] for m in matches
    ] == [
        {"seat": 0, "log": "", "expired": True},
        {"seat": 0, "log": "[start] hello\n", "expired": False},
    ]
    path = f"/matches/{matches[0].pk}/seats/0.log"
    assert client.get(path).status_code == 403
    client.force_login(owner)
    response = client.get(path)
    assert (response.status_code, "has expired" in response.text) == (410, True)


def test_the_viewer_says_that_a_log_has_expired(page, live_server, matches, client, owner):
    expiry.LogSweeper().sweep()
    client.force_login(owner)
    cookie = {"name": "sessionid", "value": client.cookies["sessionid"].value, "url": live_server.url}
    page.context.add_cookies([cookie])
    page.goto(f"{live_server.url}/matches/{matches[0].pk}/")
    page.get_by_role("button", name="Debug").click()
    expect(
        page.get_by_text("This log has expired. The site keeps what bots print for 30 days.")
    ).to_be_visible()
