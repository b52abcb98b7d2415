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
from tests.stack import PATIENCE_SECONDS, Stack, wait_for
from tests.wiring.extra_routes import EVENTS, LONGEST
from tests.wiring.sites import rested_data, serving

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    command = python_module("tests.wiring.extra_routes")
    env = {"PYTHONPATH": child_environment()["PYTHONPATH"]}
    site = Stack(rested_data(tmp_path_factory.mktemp("polls") / "data"), command=command, env=env)
    (site.data / EVENTS).touch()
    (site.data / LONGEST).write_text("0")
    with serving(site) as site.process:
        yield site


@pytest.fixture
def site(server):
    """It holds a poll for longer than a client waits, so none is answered because its time is up."""
    (server.data / LONGEST).write_text(str(5 * PATIENCE_SECONDS))
    return server


def execute(site, query, *values):
    with psycopg.connect(**Cluster(site.data).address()) as database:
        return database.execute(query, values).rowcount


def make_news(site, name, announced=True):
    insert = "INSERT INTO auth_group (name) VALUES (%s)"
    execute(
        site, f"{insert} RETURNING pg_notify('{long_polls.CHANNEL}', name)" if announced else insert, name
    )


def times(site, event):
    return (site.data / EVENTS).read_text().splitlines().count(event)


def is_idle_for_a_second(site):
    def cpu_seconds():
        return sum(sum(process.cpu_times()[:2]) for process in site.processes())

    before = cpu_seconds(), (site.data / EVENTS).read_text()
    time.sleep(1)
    return cpu_seconds() - before[0] < 0.05 and (site.data / EVENTS).read_text() == before[1]


def test_many_wait_at_no_cost_and_each_hears_only_its_own_news(site):
    with ExitStack() as stack:
        woken, others = (
            [stack.enter_context(connect(site, head(f"/poll/{name}"))) for _ in range(50)]
            for name in ("first", "other")
        )
        assert site.get("/")[0] == 200
        wait_for(lambda: min(times(site, "held first"), times(site, "held other")) >= 50)
        wait_for(lambda: is_idle_for_a_second(site), "the server to rest")
        assert select.select(woken + others, [], [], 0)[0] == []

        make_news(site, "first")
        assert {answer(client).read() for client in woken} == {b"news"}
        assert select.select(others, [], [], 0)[0] == []


def test_those_who_hear_no_news_are_answered_when_their_time_is_up(site):
    (site.data / LONGEST).write_text("1")
    with ExitStack() as stack:
        began = time.monotonic()
        clients = [stack.enter_context(connect(site, head("/poll/never"))) for _ in range(50)]
        assert select.select(clients, [], [], PATIENCE_SECONDS)[0]
        assert time.monotonic() - began >= 1
        answers = {(each.status, each.headers[long_polls.HEADER]) for each in map(answer, clients)}
        assert answers == {(204, None)}


def test_news_that_comes_while_the_view_runs_is_not_missed(site):
    with connect(site, head("/poll/second?dawdle")) as client:
        wait_for(lambda: times(site, "viewed second"))
        make_news(site, "second")
        assert answer(client).read() == b"news"


def test_news_that_comes_while_the_listener_is_cut_off_is_not_missed(site):
    listeners = "FROM pg_stat_activity WHERE starts_with(query, 'LISTEN')"
    with connect(site, head("/poll/third")) as client:
        wait_for(lambda: times(site, "held third") and execute(site, f"SELECT {listeners}"))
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
    with connect(site, head("/poll/last")) as client:
        wait_for(lambda: times(site, "held last"))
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
