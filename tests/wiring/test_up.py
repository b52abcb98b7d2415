"""`up`, as a real process with real children."""

import signal
import socket
from urllib.parse import urlsplit

import pytest

from tests.stack import Stack, is_alive, wait_for

# Celery's own no-op. A worker has run it once the queue, which keeps a message until then, is empty of it.
ROUND_TRIP = """
import time
from django.db import connection
from botyard.celery import app
sent = app.send_task("celery.accumulate", [1]).id
with connection.cursor() as cursor:
    while cursor.execute("SELECT FROM pgmq.q_celery WHERE message->'headers'->>'id' = %s", [sent]).rowcount:
        time.sleep(0.05)
print("done")
"""
SCHEDULERS = """
from django.db import connection
from botyard.database import SCHEDULER_LOCK
with connection.cursor() as cursor:
    print(cursor.execute("SELECT FROM pg_locks WHERE classid = %s AND objid = %s", SCHEDULER_LOCK).rowcount)
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("up") / "my site", "--workers=1") as stack:
        yield stack


def all_started(site):
    """Every process of the site, once the web server and the worker have forked theirs."""
    wait_for(lambda: all(site.part(name) and site.part(name).children() for name in ("web", "worker")))
    return site.processes()


def test_it_says_where_it_is_and_how_to_become_admin(site):
    assert site.url.startswith("http://127.0.0.1:")
    assert f"BOTYARD_DATA='{site.data}' python manage.py createsuperuser" in site.output()
    assert site.get("/healthz") == (200, "ok\n")


def test_static_files_are_served_with_debug_off(site):
    assert site.get("/static/admin/css/base.css")[0] == 200
    status, text = site.get("/no/such/page")
    assert status == 404
    assert "DEBUG" not in text


def test_a_request_for_another_host_is_refused(site):
    assert site.get("/healthz", {"Host": "elsewhere.example"})[0] == 400


def test_postgres_opens_no_network_port(site):
    (postgres,) = site.part("botyard.postgres.keeper").children()
    assert postgres.net_connections("inet") == []


def test_a_second_up_on_the_same_data_gets_one_line(site):
    second = site.run("up", f"--port={urlsplit(site.url).port}", check=False)
    assert second.returncode == 1
    (line,) = second.stderr.splitlines()
    assert f"already running on {site.data} (process {site.process.pid})" in line


def test_a_busy_port_gets_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        refused = Stack(tmp_path / "data").run("up", f"--port={port}", check=False)
    assert (refused.returncode, refused.stderr) == (
        1,
        f"Port {port} is in use. Choose another with --port.\n",
    )


@pytest.mark.parametrize("command", [["up", "--port=0"], ["worker"]])
def test_nothing_starts_without_a_sandbox(tmp_path, command):
    site = Stack(tmp_path / "data", env={"BOTYARD_SANDBOX": "imaginary"})
    refused = site.run(*command, check=False)
    assert refused.returncode == 1
    assert len(refused.stderr.splitlines()) == 1
    assert not (site.data / "postgres").exists()


def test_parts_that_die_come_back_and_leave_nothing_behind(site):
    all_started(site)
    parts = {name: site.part(name) for name in ("web", "worker", "scheduler")}
    orphans = [child for part in parts.values() for child in part.children()]
    for part in parts.values():
        part.kill()

    wait_for(lambda: all(site.part(name) not in (None, old) for name, old in parts.items()))
    wait_for(lambda: not any(map(is_alive, orphans)))
    assert site.get("/healthz")[0] == 200
    assert site.python(ROUND_TRIP) == "done"


@pytest.mark.parametrize("victim", ["postgres", "its keeper"])
def test_the_site_recovers_from_the_death_of(site, victim):
    keeper = site.part("botyard.postgres.keeper")
    (postgres,) = keeper.children()
    (postgres if victim == "postgres" else keeper).kill()

    wait_for(lambda: not is_alive(postgres))
    wait_for(lambda: site.get("/healthz")[0] == 200)
    assert site.python(ROUND_TRIP) == "done"
    wait_for(lambda: site.python(SCHEDULERS) == "1")


def test_kill_9_and_ctrl_c_leave_no_process_and_keep_the_data(tmp_path):
    site = Stack(tmp_path / "data", "--workers=1", "--no-sandbox")
    count_runs = "from django.contrib.auth.models import Group as G; print(G.objects.create(name='{}').pk)"
    keys = set()
    for run, how in enumerate([signal.SIGKILL, signal.SIGINT], start=1):
        with site:
            assert "THE SANDBOX IS OFF" in site.output()
            assert site.python(count_runs.format(run)) == str(run)
            keys.add((site.data / "secret-key").read_text())
            processes = all_started(site)
            status = site.stop(how)
        if how == signal.SIGKILL:
            wait_for(lambda: not any(map(is_alive, processes)), "orphans to end")  # noqa: B023
        else:
            assert status == 0
            assert not any(map(is_alive, processes))
            assert "Traceback" not in site.output()
    assert len(keys) == 1
    assert (site.data / "secret-key").stat().st_mode & 0o077 == 0
