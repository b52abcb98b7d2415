"""The status page and the metrics."""

from contextlib import contextmanager
from datetime import timedelta

import psycopg
import pytest
from django.db import connection
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from arena.accounts import tokens
from arena.live.worker import LiveWorkerProcess
from arena.matches import leases
from arena.matches.models import Match, Worker
from arena.matches.queue import queue_deal
from arena.matches.terms import default_terms
from botyard.hosting.database import SCHEDULER_LOCK
from botyard.hosting.monitoring import server
from engines import GAMES
from tests.cast import GAME, finish_next, ready


@pytest.fixture
def troubled(owner, monkeypatch):
    """Two matches finished, one of them long ago; one set aside; one running; four queued for ten minutes."""
    for _ in range(2):
        queue_deal(default_terms(GAMES[GAME]), [ready(owner)] * 4, "ladder")
    now = timezone.now()
    Match.objects.filter(pk=finish_next().pk).update(finished_at=now - timedelta(minutes=2))
    finish_next()
    monkeypatch.setattr(leases, "MOST_ATTEMPTS", 2)
    for error in ("The first error.", "<b>The last error.</b>"):
        leases.give_up(leases.claim(["python"]), error)
    leases.claim(["python"])
    Match.objects.update(queued_at=now - timedelta(minutes=10))
    Worker.objects.create(name="a:1", languages=["python"], confinement="landlock", seen_at=now)
    Worker.objects.create(name="b:1", languages=["cpp"], confinement="none", seen_at=now, trouble="No room.")
    Worker.objects.create(name="gone:1", languages=[], confinement="none", seen_at=now - timedelta(hours=1))
    return Match.objects.get(status="failed")


@contextmanager
def a_scheduler():
    with psycopg.connect(**connection.get_connection_params(), autocommit=True) as other:
        other.execute("SELECT pg_advisory_lock(%s, %s)", SCHEDULER_LOCK)
        yield
        other.execute("SELECT pg_advisory_unlock_all()")


def scrape(client, user):
    response = client.get("/metrics", headers={"Authorization": f"Bearer {tokens.issue(user)}"})
    assert response["Content-Type"].startswith("text/plain; version=0.0.4")
    return {
        " ".join([sample.name.removeprefix("botyard_"), *sample.labels.values()]): sample.value
        for family in text_string_to_metric_families(response.text)
        for sample in family.samples
    }


def test_prometheus_reads_every_figure(client, staff, troubled):
    figures = scrape(client, staff)
    assert 600 <= figures.pop("queue_age_seconds") < 700
    assert min(figures.pop("database_bytes"), figures.pop("disk_free_bytes")) > 1e6
    assert figures == {
        "scheduler_up": 0,
        "workers landlock+bubblewrap": 0,
        "workers landlock": 1,
        "workers bubblewrap": 0,
        "workers none": 1,
        "workers_able": 1,
        "live_workers": 0,
        "live_matches": 0,
        "matches_queued": 4,
        "matches_running": 1,
        "matches_set_aside": 1,
        "matches_recently_finished": 1,
        "recent_host_failures": 2,
        "games_failing": 0,
        "games_paused": 0,
    }


def test_metrics_need_a_staff_token(client, staff, owner):
    client.force_login(staff)
    given = ["", "Bearer wrong", f"Basic {tokens.issue(staff)}", f"Bearer {tokens.issue(owner)}"]
    statuses = [client.get("/metrics", headers={"Authorization": each}).status_code for each in given]
    assert statuses == [401, 401, 401, 403]


def test_a_scheduler_is_alive_while_it_holds_its_lock_and_keeps_working(db, monkeypatch):
    with a_scheduler():
        assert server.server_facts().scheduler_alive
        monkeypatch.setattr(server, "STALLED_AFTER_SECONDS", 0)
        assert not server.server_facts().scheduler_alive


def test_the_page_names_each_problem(client, staff, troubled):
    client.force_login(staff)
    text = client.get("/status/").text
    for words in (
        "No scheduler",
        "No live worker",
        "no sandbox",
        "No room.",
        "&lt;b&gt;The last error.",
        "10 min",
        "a:1",
    ):
        assert words in text
    assert "gone:1" not in text
    assert "All is well" not in text


def test_the_page_says_when_all_is_well(client, staff):
    Worker.objects.create(name="a:1", languages=["python"], confinement="landlock", seen_at=timezone.now())
    LiveWorkerProcess(None, ["python"]).beat()
    client.force_login(staff)
    with a_scheduler():
        assert "All is well" in client.get("/status/").text


@pytest.mark.parametrize("path", ["/status/try-again/", "/status/try-again/{}/"])
def test_only_staff_see_the_page_and_try_a_match_again(client, staff, owner, troubled, path):
    for user, shown, status in [(owner, False, "failed"), (staff, True, "queued")]:
        client.force_login(user)
        assert ('href="/status/"' in client.get("/games/").text) == shown
        assert client.get("/status/").status_code == (200 if shown else 403)
        client.post(path.format(troubled.pk))
        assert Match.objects.get(pk=troubled.pk).status == status
