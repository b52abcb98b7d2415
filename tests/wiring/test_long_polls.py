"""Responses that take time: long polls, which the web server holds until there is news, and streams."""

import asyncio
import select
import sys
import time
from contextlib import ExitStack

import psycopg
import pytest
from django.db import connection, transaction

from arena import long_polls
from botyard.hosting.postgres.cluster import Cluster
from botyard.hosting.web.news import News
from botyard.processes import child_environment, python_module
from tests.raw_clients import answer, connect, head
from tests.stack import Stack, wait_for
from tests.wiring.sites import serving

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    command = python_module("tests.wiring.extra_routes")
    env = {"PYTHONPATH": child_environment()["PYTHONPATH"]}
    site = Stack(tmp_path_factory.mktemp("polls") / "data", command=command, env=env)
    with serving(site) as site.process:
        yield site


def execute(site, query, *values):
    with psycopg.connect(**Cluster(site.data).address()) as database:
        return database.execute(query, values).rowcount


def make_news(site, name, announced=True):
    insert = "INSERT INTO auth_group (name) VALUES (%s)"
    execute(
        site, f"{insert} RETURNING pg_notify('{long_polls.CHANNEL}', name)" if announced else insert, name
    )


def cpu_seconds(site):
    return sum(sum(process.cpu_times()[:2]) for process in site.processes())


def test_many_wait_at_no_cost_and_each_hears_only_its_own_news(site):
    with ExitStack() as stack:
        began = time.monotonic()
        woken, others = (
            [stack.enter_context(connect(site, head(f"/poll/{name}"))) for _ in range(50)]
            for name in ("first", "never")
        )
        assert site.get("/")[0] == 200
        time.sleep(1)
        before = cpu_seconds(site)
        time.sleep(1)
        assert cpu_seconds(site) - before < 0.05
        assert select.select(woken + others, [], [], 0)[0] == []

        make_news(site, "first")
        assert {answer(client).read() for client in woken} == {b"news"}
        assert select.select(others, [], [], 0)[0] == []
        assert {(each.status, each.headers[long_polls.HEADER]) for each in map(answer, others)} == {
            (204, None)
        }
        assert time.monotonic() - began >= 5


def test_news_that_comes_while_the_view_runs_is_not_missed(site):
    with connect(site, head("/poll/second?dawdle=0.6")) as client:
        time.sleep(0.3)
        make_news(site, "second")
        assert answer(client).read() == b"news"


def test_news_that_comes_while_the_listener_is_cut_off_is_not_missed(site):
    listeners = "FROM pg_stat_activity WHERE starts_with(query, 'LISTEN')"
    with connect(site, head("/poll/third")) as client:
        wait_for(lambda: execute(site, f"SELECT {listeners}"))
        time.sleep(0.3)
        make_news(site, "third", announced=False)
        execute(site, f"SELECT pg_terminate_backend(pid) {listeners}")
        assert answer(client).read() == b"news"


@pytest.mark.parametrize("version", ["1.0", "1.1"])
def test_a_stream_that_loses_its_database_does_not_look_whole(site, version):
    with connect(site, head("/broken-stream", version=version)) as client:
        response = answer(client)
        assert response.status == 200
        with pytest.raises(ConnectionResetError):
            response.read()


def test_a_server_that_stops_answers_those_who_wait(site):
    """It comes last of those that share the site, since it stops it."""
    with connect(site, head("/poll/never")) as client:
        time.sleep(0.5)
        site.process.terminate()
        assert answer(client).status == 204


def test_only_so_many_wait_and_one_that_leaves_makes_room(monkeypatch):
    monkeypatch.setattr(News, "_listen", lambda _: asyncio.sleep(0))

    async def crowd():
        news = News(most_waiting=1)
        first, second = news.expect("a", 0), news.expect("b", 0)
        assert (first.done(), second.result()) == (False, False)
        first.cancel()
        await asyncio.sleep(0)
        assert not news.expect("c", 0).done()

    asyncio.run(crowd())


@pytest.mark.django_db(transaction=True)
def test_only_what_is_committed_is_announced():
    connection.cursor().execute(f"LISTEN {long_polls.CHANNEL}")
    for topic, undone in (("undone", True), ("kept", False)):
        with transaction.atomic():
            long_polls.announce(topic)
            transaction.set_rollback(undone)
    assert [each.payload for each in connection.connection.notifies(timeout=0.1)] == ["kept"]
    connection.close()
