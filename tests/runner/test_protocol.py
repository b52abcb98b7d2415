"""What a well-behaved bot is told, and what is recorded of it."""

import orjson
import pytest

from arena.runner import Entrant
from arena.runner.log import BUDGET, by_turn
from arena.runner.record import first_state, messages
from tests.runner.scripted import bundle_of, deal, house, scripted


def first_asked(record, seat=0):
    return next(turn for turn, m in enumerate(record["moves"]) if (m["seat"], m["by"]) == (seat, "bot"))


def test_the_record_replays_to_its_scores_and_forced_moves_are_not_asked(runner):
    record = runner.play(deal(2**127 + 1), [house()] * 7)
    state = first_state(record)
    for move in record["moves"]:
        assert move["seat"] == state.seat
        assert move["by"] == ("forced" if len(state.legal()) == 1 else "bot")
        state.apply(move["move"])
    assert {move["by"] for move in record["moves"]} == {"forced", "bot"}
    assert state.result() == tuple([seat[key] for seat in record["seats"]] for key in ("score", "rank"))


def test_the_same_deal_and_bots_give_the_same_moves(runner):
    first, again, other = (runner.play(deal(seed), [house(), house()])["moves"] for seed in (5, 5, 6))
    assert [m["move"] for m in first] == [m["move"] for m in again] != [m["move"] for m in other]


def test_the_record_rebuilds_every_byte_that_a_bot_was_sent(runner):
    echo = "sys.stderr.write(line)"
    bots = [scripted(start=echo, turn=echo, end=echo), scripted(start=echo, turn=f"{echo}\nassert asked < 5")]
    record = runner.play(deal(), bots)
    for number, seat in enumerate(record["seats"]):
        heard = [text.split("\n")[0] for text in by_turn(seat["log"]).values()]
        assert heard == [
            orjson.dumps(sent.message).decode() for sent in messages(record) if sent.seat == number
        ]
    assert len(heard) == 6


def test_a_bot_is_told_neither_the_deal_nor_its_opponents(runner):
    record = runner.play(deal(2**100 + 12345), [scripted(start="print(line)"), house("greedy")])
    start = orjson.loads(by_turn(record["seats"][0]["log"])["start"])
    assert set(start) == {
        "type",
        "protocol",
        "game",
        "rules",
        "components",
        "clock",
        "players",
        "seat",
        "seed",
        "params",
    }
    assert 0 <= start["seed"] < 2**31
    assert start["seed"] != 12345


def test_printing_is_harmless_and_is_logged_under_its_turn(runner):
    chatter = """
print("thinking", message["turn"])
print(json.dumps({"turn": message["turn"] - 1, "move": "stale"}))
print(json.dumps({"move": "no turn"}))
os.write(2, b"bad \\xff\\x00 bytes\\r\\n")
"""
    record = runner.play(
        deal(), [scripted(start="print('hello')", turn=chatter, end="print('bye')"), house()]
    )
    turn, log = first_asked(record), by_turn(record["seats"][0]["log"])
    assert record["seats"][0]["fault"] is None
    assert (log["start"], log["end"]) == ("hello", "bye")
    assert sorted(log[f"turn {turn}"].split("\n")) == [
        "bad \ufffd\u2400 bytes",
        f"thinking {turn}",
        '{"move": "no turn"}',
        f'{{"turn": {turn - 1}, "move": "stale"}}',
    ]
    assert record["seats"][1]["log"] == ""


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_a_flood_of_output_blocks_nothing_and_is_cut_in_the_middle(runner, stream):
    flood = f"sys.{stream}.write(('x' * 99 + '\\n') * 2000)"
    seat = runner.play(deal(), [scripted(start="print('first')", turn=flood, end="print('last')"), house()])[
        "seats"
    ][0]
    assert seat["fault"] is None
    assert seat["log"].startswith("[start] first\n")
    assert seat["log"].endswith("[end] last\n")
    assert "its middle is cut here" in seat["log"]
    assert len(seat["log"]) < BUDGET + 200


def test_a_python_bot_need_not_flush_and_may_have_modules_of_any_name(runner):
    text = """
import json
while (message := json.loads(input()))["type"] != "end":
    print(json.dumps({"ready": True, "turn": message.get("turn"), "move": message.get("legal", [0])[0]}))
try:
    import launcher
except ImportError:
    print("no launcher")
exit(3)
"""
    seat = runner.play(deal(), [Entrant.of("plain", bundle_of(text)), house()])["seats"][0]
    assert (seat["fault"], seat["log"]) == (None, "[end] no launcher\n")


def test_a_bot_that_never_reads_its_input_holds_nobody_up(runner):
    text = "import time; print('{\"ready\": true}'); time.sleep(60)"
    record = runner.play(deal(bank_ms=500), [Entrant.of("deaf", bundle_of(text)), house()])
    assert [seat["fault"] and seat["fault"]["kind"] for seat in record["seats"]] == ["timeout", None]
