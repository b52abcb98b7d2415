"""What is stored of a match, and who gets to see it."""

import pytest
from django.db import connection

from arena.matches.models import Match
from arena.matches.queue import queue_deal
from arena.matches.records import private_logs, record_of, with_moves
from arena.matches.terms import default_terms, store_components
from arena.matches.workers import present_workers
from arena.runner.record import first_state
from arena.submissions.models import Source
from engines import GAMES
from tests.cast import GAME, ready
from tests.runner.scripted import source


@pytest.fixture
def lineup(owner, rival):
    return [
        ready(owner, "chatty", source(start="print('mine \\0')")),
        ready(rival, "shaky", source(turn="assert asked < 3, 'theirs'")),
    ]


def queued(lineup, **terms):
    return queue_deal(default_terms(GAMES[GAME]) | terms, lineup, "test", rotate=False)[0]


def record(match):
    return record_of(with_moves(Match.objects).get(pk=match.pk))


def test_the_stored_log_replays_to_the_stored_result_on_its_own_component_set(worker, lineup):
    game = GAMES[GAME]
    components = game.component_set({**game.components.data, "offer": 4})
    match = queued(lineup, components_id=store_components(game, components).hash, bank_ms=1234)
    assert worker.play_next()
    stored = record(match)
    assert (stored["status"], stored["component_set"]["offer"], stored["clock"]["bank_ms"]) == (
        "finished",
        4,
        1234,
    )
    state = first_state(stored)
    for move in stored["moves"]:
        assert state.seat == move["seat"]
        state.apply(move["move"])
    assert state.result().scores == [seat["score"] for seat in stored["seats"]]
    assert {seat["bot"]: seat["fault"] and seat["fault"]["kind"] for seat in stored["seats"]} == {
        "chatty": None,
        "shaky": "crash",
    }
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM matches_movelog, unnest(moves)")
        assert cursor.fetchone() == (len(stored["moves"]),)


def test_an_unfinished_match_shows_no_seed_and_no_moves(lineup):
    match = queued(lineup)
    assert not {"seed", "moves"} & set(record(match))
    assert match.deal.seed not in str(record(match))


def test_logs_are_for_their_owner_and_staff_and_never_in_the_record(worker, lineup, owner, staff):
    match = queued(lineup)
    worker.play_next()
    assert list(private_logs(match, owner).values()) == ["[start] mine ␀\n"]
    assert sum("theirs" in log for log in private_logs(match, staff).values()) == 1
    assert "mine" not in str(record(match))
    assert "theirs" not in str(record(match))


def test_an_error_on_the_host_blames_no_bot_and_puts_the_match_back(worker, owner):
    match = queued([ready(owner, "unseen")] * 2)
    Source.objects.update(archive=b"damaged")
    assert not worker.play_next()
    assert (record(match)["status"], match.seats.exclude(fault="").count()) == ("queued", 0)
    assert "BadZipFile" in match.failed_attempts.get().error


def test_a_worker_is_present_once_it_has_said_so(worker, db):
    assert not present_workers().exists()
    worker.beat()
    worker.beat()
    assert present_workers().get().languages == ["python"]
