"""A bot written with the kit, run as a real process."""

import json
import subprocess
import sys
from pathlib import Path

from engines import GAMES
from engines.referee import Referee

GAME = GAMES["kyoto-protocol"]
START = {"type": "start", "game": GAME.slug, "rules": 1, "components": GAME.components.data}
START |= {"players": 2, "seat": 0, "seed": 5}


def first_turn(components=None):
    return {**Referee(GAME.new(2, seed=1, components=components), 2).ask(), "time_ms": 2050}


def converse(choose, *messages):
    """The replies and the log of a bot whose `choose` is this expression of `turn`."""
    done = subprocess.run(
        [sys.executable, "-c", f"from bots.kit import run; run(lambda turn: {choose})"],
        input="".join(json.dumps(message) + "\n" for message in messages),
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
        check=True,
    )
    return [json.loads(line) for line in done.stdout.splitlines()], done.stderr


def test_replies_go_to_the_runner_and_prints_to_the_log():
    turn = first_turn()
    replies, log = converse("print('thinking') or turn.legal[0]", START, turn)
    assert replies == [{"ready": True}, {"turn": 0, "move": turn["legal"][0]}]
    assert log == "thinking\n"


def test_unknown_messages_and_fields_are_ignored_and_end_is_the_end():
    turn = {**first_turn(), "weather": "fine"}
    replies, _ = converse("'draw'", START, {"type": "news"}, turn, {"type": "end"}, turn)
    assert replies == [{"ready": True}, {"turn": 0, "move": "draw"}]


def test_the_history_gathers_the_events_of_every_turn():
    _, log = converse("print(len(turn.events), len(turn.history))", START, first_turn(), first_turn())
    assert log == "1 1\n1 2\n"


def test_samples_use_the_components_of_the_match():
    components = {**GAME.components.data, "players": dict(GAME.components["players"])}
    components["players"]["2"] = {"goals": [9, 9, 9], "decks": [20, 20, 20]}
    start = {**START, "components": components}
    _, log = converse("print(turn.sample().view(0)['goal'])", start, first_turn(components))
    assert log == "9\n"
