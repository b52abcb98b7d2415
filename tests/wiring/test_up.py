"""`up`, as a real process with real children."""

import os
import signal
import socket
from contextlib import suppress
from urllib.parse import urlsplit

import psycopg
import pytest

from arena.runner.cores import share_of
from botyard.hosting.database import SCHEDULER_LOCK
from botyard.hosting.postgres.cluster import Cluster
from tests.stack import Stack, is_alive, wait_for
from tests.wiring.sites import ROUND_TRIP, rested_data


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Stack(rested_data(tmp_path_factory.mktemp("up") / "my site"), "--workers=2") as stack:
        yield stack


def ask(site, query, *values):
    """The query's first row, or None, as it is while the database is away."""
    with suppress(psycopg.OperationalError), psycopg.connect(**Cluster(site.data).address()) as database:
        return database.execute(query, values).fetchone()
    return None


def all_started(site):
    """Every process of the site, once the web server and the workers have forked theirs."""
    wait_for(
        lambda: all(site.part(name) and site.part(name).children() for name in ("web", "worker", "--live"))
    )
    return site.processes()


def test_each_worker_process_keeps_to_cores_of_its_own(site):
    shares = sorted(share_of(os.sched_getaffinity(0), number, 2) for number in range(2))
    all_started(site)
    wait_for(lambda: sorted(child.cpu_affinity() for child in site.part("worker").children()) == shares)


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
    (postgres,) = site.part("botyard.hosting.postgres.keeper").children()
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
    parts = {name: site.part(name) for name in ("web", "worker", "--live", "scheduler")}
    orphans = [child for part in parts.values() for child in part.children()]
    for part in parts.values():
        part.kill()

    wait_for(lambda: all(site.part(name) not in (None, old) for name, old in parts.items()))
    wait_for(lambda: not any(map(is_alive, orphans)))
    assert site.get("/healthz")[0] == 200
    assert site.python(ROUND_TRIP) == "done"


@pytest.mark.parametrize("victim", ["postgres", "its keeper"])
def test_the_site_recovers_from_the_death_of(site, victim):
    keeper = site.part("botyard.hosting.postgres.keeper")
    (postgres,) = keeper.children()
    (postgres if victim == "postgres" else keeper).kill()

    wait_for(lambda: not is_alive(postgres))
    wait_for(lambda: site.get("/healthz")[0] == 200)
    assert site.python(ROUND_TRIP) == "done"
    holders = "SELECT count(*) FROM pg_locks WHERE classid = %s AND objid = %s"
    wait_for(lambda: ask(site, holders, *SCHEDULER_LOCK) == (1,))


def test_kill_9_and_ctrl_c_leave_no_process_and_keep_the_data(site):
    """It comes last, for it ends the site that the others share."""
    key = (site.data / "secret-key").read_text()
    assert (site.data / "secret-key").stat().st_mode & 0o077 == 0
    assert ask(site, "INSERT INTO auth_group (name) VALUES ('kept') RETURNING name")
    orphans = all_started(site)
    site.stop(signal.SIGKILL)
    wait_for(lambda: not any(map(is_alive, orphans)), "orphans to end")

    with Stack(site.data, "--workers=1", "--no-sandbox") as again:
        assert "THE SANDBOX IS OFF" in again.output()
        assert ask(again, "SELECT name FROM auth_group") == ("kept",)
        processes = all_started(again)
        assert again.stop(signal.SIGINT) == 0
    assert not any(map(is_alive, processes))
    assert "Traceback" not in again.output()
    assert (site.data / "secret-key").read_text() == key
