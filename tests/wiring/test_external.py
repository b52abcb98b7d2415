"""A site on a Postgres and a Redis that it does not own."""

import signal
import subprocess
from urllib.parse import quote

import psycopg
import pytest
import redis
from psycopg import sql

from botyard.hosting.postgres.cluster import Cluster
from tests.programs import needs
from tests.stack import Stack, is_alive, redis_server, wait_for
from tests.wiring.sites import ROUND_TRIP, at_rest

PASSWORD = "p@ss/ 'w%rd"


@pytest.fixture(scope="module")
def database_url(tmp_path_factory):
    """A database whose owner needs a password and is no superuser."""
    cluster = Cluster(tmp_path_factory.mktemp("external"))
    with cluster.running():
        (cluster.folder / "pg_hba.conf").write_text("local all all scram-sha-256\n")
        with psycopg.connect(**cluster.address(), autocommit=True) as admin:
            admin.execute(sql.SQL("CREATE USER club PASSWORD {}").format(PASSWORD))
            admin.execute("CREATE DATABASE site OWNER club")
            admin.execute("SELECT pg_reload_conf()")
        yield f"postgres://club:{quote(PASSWORD, safe='')}@/site?host={quote(cluster.address()['host'])}"


@pytest.fixture
def redis_socket(tmp_path_factory):
    with redis_server(tmp_path_factory.mktemp("redis")) as path:
        yield path


def test_a_lone_worker_uses_the_external_database_as_its_broker(database_url, tmp_path):
    site = Stack(tmp_path / "data", env={"DATABASE_URL": database_url})
    with site.spawn("worker", "--workers=1") as worker:
        try:
            assert site.python(ROUND_TRIP) == "done"
        finally:
            worker.terminate()
    assert worker.returncode == 0


@needs("redis-server")
def test_up_runs_on_an_external_database_and_redis(database_url, redis_socket, tmp_path):
    env = {"DATABASE_URL": database_url, "CELERY_BROKER_URL": f"redis+socket://{redis_socket}"}
    with at_rest(Stack(tmp_path / "data", "--workers=1", env=env)) as site:
        site.python("from botyard.celery import app; app.send_task('celery.accumulate', [1])")
        with redis.Redis(unix_socket_path=str(redis_socket)) as broker:
            # A worker moves a message to `unacked`, and removes it from there when the task is done.
            wait_for(lambda: "cmdstat_hdel" in broker.info("commandstats"), "the task's acknowledgement")
        assert not (site.data / "postgres").exists()

        processes = site.processes()
        assert site.stop(signal.SIGTERM) == 0
        assert not any(map(is_alive, processes))


def test_a_wrong_password_gets_one_line(database_url, tmp_path):
    site = Stack(tmp_path / "data", env={"DATABASE_URL": database_url.replace("club:", "club:wrong")})
    (line,) = site.run("up", "--port=0", "--workers=0", check=False).stderr.splitlines()
    assert "password authentication failed" in line


def test_an_absent_broker_gets_one_line(database_url, tmp_path):
    env = {"DATABASE_URL": database_url, "CELERY_BROKER_URL": f"redis+socket://{tmp_path}/absent"}
    refused = Stack(tmp_path / "data", env=env).run("up", "--port=0", "--workers=0", check=False)
    (line,) = refused.stderr.splitlines()
    assert line.startswith("Cannot reach the broker")


def test_a_scheduler_waits_for_an_absent_database(tmp_path):
    site = Stack(tmp_path / "data", env={"DATABASE_URL": f"postgres:///site?host={tmp_path}"})
    with site.spawn("scheduler", stderr=subprocess.PIPE) as scheduler:
        try:
            assert "Trying again" in scheduler.stderr.readline()
        finally:
            scheduler.terminate()
    assert scheduler.returncode == 0
