"""What Botyard asks of its connection to Postgres."""

import time

import psycopg
import pytest
from django.db import connection

from botyard.commands import scheduler
from botyard.errors import CommandError
from botyard.hosting import database
from tests.databases import new_database
from tests.stack import wait_for


@pytest.fixture(autouse=True)
def outside_a_transaction(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock():
        yield
        connection.close()


@pytest.mark.parametrize("last_words", ["SELECT 1", "BEGIN"])
def test_a_scheduler_that_falls_silent_loses_its_lock(monkeypatch, last_words):
    def take():
        return other.execute("SELECT pg_try_advisory_xact_lock(%s, %s)", database.SCHEDULER_LOCK).fetchone()[
            0
        ]

    with psycopg.connect(**connection.get_connection_params(), autocommit=True) as other:
        assert database.try_lock(database.SCHEDULER_LOCK)
        assert not take()
        monkeypatch.setattr(database, "LONGEST_SILENCE", "500ms")
        assert database.try_lock(database.SCHEDULER_LOCK)
        connection.cursor().execute(last_words)
        wait_for(take, "the lock", timeout=10)


def test_a_resting_scheduler_is_woken_by_a_commit_and_by_time(monkeypatch):
    def rested(seen):
        start = time.monotonic()
        scheduler.rest(seen)
        return time.monotonic() - start

    monkeypatch.setattr(scheduler, "LONGEST_REST_SECONDS", 30)
    with psycopg.connect(**connection.get_connection_params()) as slow:
        slow.execute("SELECT pg_current_xact_id()")
        connection.cursor().execute("SELECT pg_current_xact_id()")  # A later transaction, which ends first.
        seen = scheduler.write_mark()
    assert rested(seen) < 30

    monkeypatch.setattr(scheduler, "LONGEST_REST_SECONDS", 1.5)
    wait_for(lambda: rested(scheduler.write_mark()) >= 1.5, "a rest that autovacuum does not disturb")


def test_a_database_that_cannot_hold_every_character_is_refused():
    latin = new_database("TEMPLATE template0 ENCODING LATIN1 LOCALE 'C'")
    with latin, pytest.raises(CommandError, match="encoding is LATIN1"), database.database():
        pass


def test_a_failed_statement_is_not_logged_with_its_values(settings):
    with pytest.raises(Exception, match="division by zero"):
        connection.cursor().execute("SELECT %s, 1 / 0", ["a secret"])
    log = (settings.BOTYARD_DATA / "postgres.log").read_text()
    assert ("division by zero" in log, "a secret" in log) == (True, False)
