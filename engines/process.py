"""The engine's process: plays one match as told on standard input.

It reads the set-up, then for each question it asks either a legal move or null (that seat has faulted).
After each it writes a line for the runner and, unless the game is over, a line for the bot to move.
"""

import sys

import orjson

from engines import GAMES
from engines.referee import Referee


def main() -> None:
    orders, answers = sys.stdin.buffer, sys.stdout.buffer
    setup = orjson.loads(orders.readline())
    state = GAMES[setup["game"]].new(
        setup["players"], int(setup["seed"], 16), setup["rules"], setup["components"]
    )
    referee = Referee(state, setup["players"])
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
        answers.write(b"%b\n%b\n" % (orjson.dumps(step), orjson.dumps(question)))
        answers.flush()
        reply = orjson.loads(orders.readline())
        if reply is None:
            faulted.add(seat)
        else:
            referee.play(reply)

    answers.write(orjson.dumps({"made": made, "seat": None, **state.result()._asdict()}) + b"\n")
    answers.flush()
