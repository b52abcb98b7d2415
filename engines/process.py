"""The engine's process: plays matches, one after another, as told on standard input.

For each it reads the set-up, and then for every question it asks either a legal move or null (that seat has
faulted). After each it writes a line for the runner and, unless the game is over, a line for the bot to move.
"""

import os
import sys

import orjson

from engines import GAMES, Json
from engines.referee import Referee


def main() -> None:
    for line in sys.stdin.buffer:
        _play(orjson.loads(line))


def _play(setup: Json) -> None:
    game, players = GAMES[setup["game"]], setup["players"]
    state = game.new(players, int(setup["seed"], 16), setup["rules"], setup["components"])
    referee = Referee(state, players)
    faulted = set(setup["faulted"])

    while True:
        # Make every move that needs no bot.
        made = []
        while (seat := state.seat) is not None and (seat in faulted or len(state.legal()) == 1):
            move, by = (state.passive(), "passive") if seat in faulted else (state.legal()[0], "forced")
            referee.play(move)
            made.append({"seat": seat, "move": move, "by": by, "cpu_us": 0})
        if seat is None:
            break

        question = referee.ask()
        step = {"made": made, "seat": seat, "legal": question["legal"]}
        os.write(1, b"%b\n%b\n" % (orjson.dumps(step), orjson.dumps(question)))
        reply = orjson.loads(sys.stdin.buffer.readline())
        if reply is None:
            faulted.add(seat)
        else:
            referee.play(reply)

    os.write(1, b"%b\n" % orjson.dumps({"made": made, "seat": None, **state.result()._asdict()}))
