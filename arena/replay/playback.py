"""Plays a record's moves again on its engine, and raises ReplayError if the engine refuses them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from arena.runner.record import FORMAT, first_state
from engines import GAMES, Event, Game, Json, State, UnknownGame


class ReplayError(ValueError):
    """The record cannot be replayed here, or has no such viewpoint or seat."""


@contextmanager
def replaying(record: Json) -> Iterator[Game[Any]]:
    """Gives the record's game, and turns whatever its engine refuses into a ReplayError."""
    if record.get("format") != FORMAT:
        raise ReplayError(f"This record is in format {record.get('format')!r:.20}, not {FORMAT}.")
    try:
        game = GAMES.require(record["game"])
    except UnknownGame as error:
        raise ReplayError(str(error)) from None
    if not record.get("moves"):
        raise ReplayError("This record has no moves. A match can be replayed once it is finished.")
    try:
        yield game
    except ValueError as error:
        raise ReplayError(f"This record does not replay. {error}") from error


def positions(record: Json) -> Iterator[tuple[State, Sequence[Event]]]:
    """The state after set-up and after each move, with the events that led to it.

    The same state object is given each time, changed in place.
    """
    state = first_state(record)
    yield state, state.opening()
    for move in record["moves"]:
        yield state, state.apply(move["move"])
    if state.seat is not None:
        raise ValueError(f"It stops after {len(record['moves'])} moves, before the game's end.")
