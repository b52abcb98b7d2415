"""Replays a live match's moves in the web process, to show the position and to check a move."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from arena.live.models import LiveMatch
from arena.matches.game_code import run_game_code
from engines import Event, State

Value = TypeVar("Value")


def from_position(
    live: LiveMatch, players: int, read: Callable[[State, list[Sequence[Event]]], Value]
) -> Value:
    """What `read` makes of the present state, and of the events of the set-up and of each move."""
    game, components = live.engine, live.component_set

    def replay() -> Value:
        state = game.new(players, int(live.seed, 16), live.rules, components)
        events = [state.opening(), *(state.apply(move["move"]) for move in live.moves)]
        return read(state, events)

    return run_game_code(live.game, "the position of a live match", replay)


def person_to_decide(state: State, people: set[int]) -> int | None:
    """None if the next move is a worker's to make: a bot's, or anyone's only option."""
    return state.seat if state.seat in people and len(state.legal()) > 1 else None
