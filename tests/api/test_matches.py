import pytest

from arena.api import matches as routes
from arena.matches.queue import queue_deal
from arena.matches.terms import default_terms
from arena.runner.record import first_state
from engines import GAMES
from tests.api.calls import call, get, refusal
from tests.cast import GAME, finish_next, ready


@pytest.fixture
def deal(owner, rival):
    """One finished match and two queued ones."""
    lineup = [ready(owner, "mine"), ready(rival, "theirs"), ready(rival, "theirs too")]
    matches = queue_deal(default_terms(GAMES[GAME]), lineup, "test")
    finish_next(logs={0: "zero", 1: "one", 2: "two"})
    return matches


def test_a_finished_match_is_a_format_1_record_that_replays(deal):
    record = get(f"matches/{deal[0].pk}")
    assert (record["format"], record["status"], record["deal"]) == (1, "finished", deal[0].deal_id)
    assert "component_set" not in record
    state = first_state(record)
    for move in record["moves"]:
        state.apply(move["move"])
    assert state.result().ranks == [seat["rank"] for seat in record["seats"]]


def test_an_unfinished_match_has_no_seed_and_no_moves(deal):
    record = get(f"matches/{deal[1].pk}")
    assert record["status"] == "queued"
    assert not {"seed", "moves"} & set(record)


def test_the_list_is_newest_first_filtered_and_continued_at_next(deal, monkeypatch):
    monkeypatch.setattr(routes, "PAGE_SIZE", 1)
    seat = deal[0].seats.first()
    for query in (f"submission={seat.submission_id}", f"bot={seat.submission.bot_id}", f"game={GAME}"):
        first = get(f"matches?{query}&status=queued")
        second = get(first["next"])
        assert [item["id"] for item in first["items"] + second["items"]] == [deal[2].pk, deal[1].pk]
        assert second["next"] is None
    assert get("matches?submission=999999") == {"items": [], "next": None}


def test_an_empty_filter_is_no_filter(deal):
    assert len(get("matches?game=&submission=&status=")["items"]) == 3


@pytest.mark.parametrize("query", ["game=chess", "game=%00", "status=won", "submission=x", "outcome=won"])
def test_a_bad_filter_is_named(db, query):
    status, detail = refusal(call("get", f"matches?{query}"))
    assert (status, query.partition("=")[0] in detail) == (400, True)


def test_logs_go_only_to_their_owner_and_staff(deal, owner, rival, staff):
    route = f"matches/{deal[0].pk}/logs"
    assert [len(get(route, user)["items"]) for user in (owner, rival, staff)] == [1, 2, 3]
    assert get(route, owner)["items"][0]["seat"] == deal[0].seats.get(entrant=0).number
    assert refusal(call("get", route))[0] == 401
