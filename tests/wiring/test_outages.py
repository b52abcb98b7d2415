"""An absent database and a full disk, as a visitor, a script and a command meet them."""

import os
import subprocess
from pathlib import Path
from unittest import mock

import pytest
from django.db import OperationalError, connection
from django.test import Client

from arena import outages
from arena.accounts import tokens
from botyard import cli
from botyard.hosting import scheduler
from botyard.project.logs import OutageInOneLine
from tests.cast import PASSWORD, upload
from tests.stack import MANAGE

VISITOR = {"raise_request_exception": False}


def fail_writes_to(table, code):
    """Postgres itself raises the error."""
    connection.cursor().execute(f"""
        CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE {code}; END $$;
        CREATE TRIGGER refuse BEFORE INSERT ON {table} EXECUTE FUNCTION refuse()""")


def test_every_door_says_503_while_the_database_is_away_and_then_recovers(transactional_db, caplog, owner):
    client = Client(**VISITOR)
    client.force_login(owner)
    paths = ["/", "/games/", "/admin/", "/status/", "/healthz", "/api/v1/ladders"]
    caplog.handler.addFilter(shorten := OutageInOneLine())
    connection.close()
    with mock.patch.dict(connection.settings_dict, NAME="absent"):
        answers = [client.get(path) for path in paths]
    caplog.handler.removeFilter(shorten)

    assert {(each.status_code, "cannot reach its database" in each.text) for each in answers} == {(503, True)}
    assert answers[0]["Retry-After"] == answers[-1]["Retry-After"] == "10"
    assert list(answers[-1].json()) == ["detail"]
    assert '"absent" does not exist' in caplog.text
    assert "Traceback" not in caplog.text
    assert [client.get(path).status_code for path in ("/", "/healthz")] == [200, 200]


@pytest.mark.parametrize(
    ("code", "status", "words"),
    [("disk_full", 503, "disk is full"), ("program_limit_exceeded", 500, "broke")],
)
def test_a_full_disk_is_named_and_a_fault_of_ours_is_no_outage(owner, code, status, words):
    fail_writes_to("django_session", code)
    response = Client(**VISITOR).post("/login/", {"username": "owner", "password": PASSWORD})
    assert (response.status_code, words in response.text) == (status, True)


RACES = ["deadlock_detected", "serialization_failure", "lock_not_available", "unique_violation"]


@pytest.mark.parametrize("code", RACES)
def test_a_lost_race_is_no_outage_at_any_door(transactional_db, owner, code, caplog, capsys):
    client, token = Client(**VISITOR), {"Authorization": f"Bearer {tokens.issue(owner)}"}
    client.force_login(owner)
    bot = upload(owner).bot_id
    fail_writes_to("accounts_token", code)
    connection.cursor().execute(
        "CREATE TRIGGER refuse BEFORE UPDATE ON submissions_bot EXECUTE FUNCTION refuse()"
    )
    later_step = mock.Mock(return_value=True)
    try:
        answers = [client.post("/account/"), client.post(f"/api/v1/bots/{bot}/retire", headers=token)]
        with mock.patch.object(scheduler, "STEPS", (lambda: tokens.issue(owner), later_step)):
            assert scheduler.schedule_once()
        with mock.patch.dict(os.environ):
            assert cli.main(["token", "owner"]) == 1
    finally:
        connection.cursor().execute("DROP FUNCTION refuse CASCADE")
    assert [(each.status_code, outages.LOST_RACE in each.text) for each in answers] == [(409, True)] * 2
    assert "A step of the scheduler lost a race" in caplog.text
    assert capsys.readouterr().err.splitlines()[-1].startswith(outages.LOST_RACE)


def test_an_embedded_postgres_that_stopped_for_lack_of_room_is_named(db, monkeypatch):
    monkeypatch.setattr(outages, "LEAST_ROOM", 1 << 62)
    assert "disk is full" in outages.explain(OperationalError("No such file or directory"))


def test_a_fault_of_ours_leaves_the_api_as_json_and_keeps_its_traceback(db, caplog):
    caplog.handler.addFilter(shorten := OutageInOneLine())
    with mock.patch("arena.api.matches.next_url", side_effect=ZeroDivisionError):
        response = Client(**VISITOR).get("/api/v1/matches")
    caplog.handler.removeFilter(shorten)
    assert (response.status_code, list(response.json())) == (500, ["detail"])
    assert "ZeroDivisionError" in caplog.text


def test_a_command_that_meets_a_full_database_prints_one_line(transactional_db, capsys):
    fail_writes_to("accounts_token", "disk_full")
    try:
        with mock.patch.dict(os.environ):
            assert cli.main(["token", "ada", "--create"]) == 1
    finally:
        connection.cursor().execute("DROP FUNCTION refuse CASCADE")
    (line,) = capsys.readouterr().err.splitlines()
    assert "disk is full" in line


def test_a_command_whose_output_meets_a_full_disk_prints_one_line():
    with Path("/dev/full").open("w") as full:
        ran = subprocess.run([*MANAGE, "help"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (ran.returncode, ran.stderr) == (1, "The disk is full. Make room, then try again.\n")
