import gc
import json
import tracemalloc
from itertools import pairwise

from arena.api.export import AT_ONCE
from arena.export import stored as batches
from arena.matches.models import Match
from engines import GAMES
from tests.api.calls import call, get, refusal
from tests.cast import GAME
from tests.export.copies import copy_match
from tests.web.playing import SECRET


def lines(query=""):
    response = call("get", f"export?{query}")
    assert (response.status_code, response["Content-Type"]) == (200, "application/x-ndjson")
    return [json.loads(line) for line in response.getvalue().splitlines()]


def test_it_gives_the_public_record_of_each_finished_match_and_no_log(stored):
    assert lines() == [get(f"matches/{pk}") for pk in stored[:2]]
    assert SECRET not in str(lines()) + str(lines("state=true"))
    assert lines("end=true")[2:] == [{"end": True}]


def test_each_filter_picks_its_matches(stored, owner):
    new, old, _ = stored
    for query, expected in {
        f"game={GAME}": [new],
        f"ladder={GAME}": [new],
        "bot=THEIRS": [old],
        "bot=owner/007": [new],
        "bot=007": [new],
        f"bot={owner.bots.get().pk}": [new],
        "since=2020-05-01T12:00Z": [new, old],
        "since=2020-05-02": [new],
        "until=2020-05-01T14:00%2B02:00": [],
        "until=2020-05-02": [old],
        f"after={new}": [old],
        "limit=1": [new],
        f"game={GAME}&bot=theirs": [],
    }.items():
        assert [record["id"] for record in lines(query)] == expected, query


def test_a_filter_that_names_nothing_is_refused_before_any_line(stored):
    for query, cause in {
        "game=chess": GAME,
        "ladder=cup": "no ladder 'cup'",
        "bot=rival/007": "no bot 'rival/007'",
        "bot=%00": "bot: ",
        "since=01/02/2024": "since: write a date like 2030-05-01",
    }.items():
        status, detail = refusal(call("get", f"export?{query}"))
        assert (status, cause in detail) == (400, True), detail


def test_a_row_holds_what_its_seat_saw_before_the_move_and_how_it_ended(stored):
    record, rows = get(f"matches/{stored[1]}"), lines("bot=theirs&state=true")
    state = GAMES[record["game"]].new(rows[0]["players"], int(rows[0]["seed"], 16))
    for row, move in zip(rows, record["moves"], strict=True):
        truth = json.loads(json.dumps([state.seat, state.view(state.seat), state.legal(), state.reveal()]))
        assert [row[name] for name in ("seat", "view", "legal", "state")] == truth
        seat = record["seats"][row["seat"]]
        assert (row["move"], row["score"], row["rank"]) == (move["move"], seat["score"], seat["rank"])
        assert row["faulted"] == (row["seat"] == 1) == (row["by"] == "passive")
        state.apply(row["move"])
    assert sum({row["seat"]: row["win"] for row in rows}.values()) == 1
    assert lines("bot=theirs&rows=true") == [{k: v for k, v in row.items() if k != "state"} for row in rows]


def test_only_so_many_run_at_once_and_one_that_is_dropped_makes_room(stored):
    running = [call("get", "export") for _ in range(AT_ONCE)]
    assert refusal(call("get", "export"))[0] == 429
    for response in running:
        next(chunks := response._iterator)
        chunks.close()
    assert len(lines()) == 2


def test_memory_does_not_grow_with_the_number_of_matches(stored, monkeypatch):
    monkeypatch.setattr(batches, "BATCH", 10)
    copy_match(Match.objects.get(pk=stored[0]), 298)

    def peak(limit):
        ids = []
        gc.freeze()  # So that the collections below look only at what the export makes.
        tracemalloc.start()
        try:
            for line in call("get", f"export?limit={limit}"):
                ids.append(json.loads(line)["id"])
                gc.collect()  # When Python would do this depends on what earlier tests left behind.
            assert len(ids) == limit
            assert all(earlier < later for earlier, later in pairwise(ids))
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()
            gc.unfreeze()

    assert peak(60) * 2 > peak(300)
