"""The embedded Postgres, and the commands that share it."""

import os
import shutil
import subprocess
from contextlib import ExitStack

import psycopg
import pytest

from botyard.errors import CommandError
from botyard.hosting.postgres.cluster import Cluster
from botyard.project.environment import database_settings
from tests.stack import Stack


def ask(cluster, query):
    with psycopg.connect(**cluster.address()) as connection:
        return connection.execute(query).fetchone()[0]


def is_stopped(cluster):
    return not (cluster.folder / "postmaster.pid").exists()


@pytest.fixture(scope="module")
def stopped_site(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("postgres"))
    with cluster.running(), psycopg.connect(**cluster.address()) as connection:
        connection.execute("CREATE TABLE kept AS SELECT 7 AS number")
    return cluster.data


@pytest.fixture
def cluster(stopped_site, tmp_path):
    """A copy of a stopped site, as if restored from a backup."""
    return Cluster(shutil.copytree(stopped_site, tmp_path / "data"))


def test_the_server_outlives_its_first_user_and_stops_with_its_last(cluster):
    with ExitStack() as later:
        with cluster.running():
            later.enter_context(Cluster(cluster.data).running())
            started = ask(cluster, "SELECT pg_postmaster_start_time()")
        assert ask(cluster, "SELECT pg_postmaster_start_time()") == started
    assert is_stopped(cluster)


def test_variables_meant_for_another_postgres_do_not_reach_the_embedded_one(cluster, monkeypatch):
    monkeypatch.delenv("DATABASE_URL", raising=False)
    for name, value in {"PGDATESTYLE": "German", "PGSERVICE": "work", "PGOPTIONS": "-c nonsense=1"}.items():
        monkeypatch.setenv(name, value)
    database_settings(cluster.data)
    with cluster.running():
        assert ask(cluster, "SHOW DateStyle").startswith("ISO")


def test_a_stale_lock_file_that_names_a_live_process_is_no_obstacle(cluster):
    (cluster.folder / "postmaster.pid").write_text(f"{os.getpid()}\n")
    with cluster.running():
        assert ask(cluster, "SELECT number FROM kept") == 7


def test_a_server_that_cannot_start_gives_its_reason(cluster):
    (cluster.folder / "postgresql.auto.conf").write_text("max_connections = plenty\n")
    with pytest.raises(CommandError, match=r"did not start: configuration file .* errors"), cluster.running():
        pass


def test_data_of_another_version_is_left_alone(cluster):
    (cluster.folder / "PG_VERSION").write_text("99\n")
    with pytest.raises(CommandError, match="needs Postgres 99"), cluster.running():
        pass
    assert (cluster.folder / "PG_VERSION").read_text() == "99\n"


def test_another_users_site_is_left_alone(cluster, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
    with pytest.raises(CommandError, match="another user's site"), cluster.running():
        pass


def test_the_bundled_programs_run_in_a_long_odd_private_path(tmp_path, monkeypatch):
    monkeypatch.setenv("BOTYARD_POSTGRES_BIN", "bundled")
    private = tmp_path / ("Zoë's club, year 2 " * 5)
    private.mkdir(mode=0o700)
    cluster = Cluster(private / "data")
    cluster.data.mkdir(mode=0o700)
    with cluster.running():
        assert "pixeltable" in ask(cluster, "SELECT setting FROM pg_config WHERE name = 'BINDIR'")
        assert ask(cluster, "SELECT 'ZOË' ILIKE 'zoë'")
    assert {folder.stat().st_mode & 0o777 for folder in (private, cluster.data, cluster.folder)} == {0o700}


def test_first_commands_at_once_share_one_new_migrated_database(tmp_path):
    site = Stack(tmp_path / "data")
    code = "from django.contrib.auth.models import Group; print(Group.objects.create(name='{}').pk)"
    commands = [site.spawn("shell", "-v0", "-c", code.format(n), stdout=subprocess.PIPE) for n in range(2)]
    assert sorted(command.communicate()[0] for command in commands) == ["1\n", "2\n"]
    assert [command.returncode for command in commands] == [0, 0]
    assert is_stopped(Cluster(site.data))
