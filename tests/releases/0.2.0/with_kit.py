"""Uses all that a Python bot is promised: each field of the kit's turn, the engines and numpy."""

import json

import numpy

from bots.kit import Turn, run
from engines import GAMES, IllegalMove

looked_ahead = False


def look_ahead(turn: Turn) -> None:
    state = turn.sample().clone()
    assert (state.seat, list(state.legal())) == (turn.seat, turn.legal)
    assert json.loads(json.dumps(state.view(turn.seat))) == turn.view
    try:
        state.apply("no such move")
    except IllegalMove:
        state.apply(state.passive())
    while state.seat is not None:
        state.apply(turn.rng.choice(state.legal()))
    result = state.result()
    assert len(result.scores) == len(result.ranks) == turn.players
    print(f"with_kit expects place {result.ranks[turn.seat]} of {numpy.size(result.ranks)}")


def choose(turn: Turn) -> str:
    global looked_ahead
    assert turn.game is GAMES[turn.game.slug]
    assert min(turn.number, turn.time_ms, turn.rules) >= 0
    assert len(turn.events) <= len(turn.history)
    assert set(turn.components) == set(turn.game.components)
    if not looked_ahead:
        looked_ahead = True
        look_ahead(turn)
    return turn.rng.choice(turn.legal)


if __name__ == "__main__":
    run(choose)
