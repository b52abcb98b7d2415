"""Plays a record's moves again on its engine, and says so when they do not fit."""

from collections.abc import Iterator, Sequence
from typing import Any

from engines import GAMES, ComponentSet, Event, Game, IllegalMove, Json, State


class ReplayError(ValueError):
    """The record cannot be replayed here, or has no such viewpoint or seat."""


def game_of(record: Json) -> Game[Any]:
    if record.get("format") != 1:
        raise ReplayError(f"This record is in format {record.get('format')!r:.20}; only format 1 replays.")
    if record["game"] not in GAMES:
        raise ReplayError(f"There is no game {record['game']!r:.60} here. The games are: {', '.join(GAMES)}.")
    return GAMES[record["game"]]


def components_of(record: Json) -> ComponentSet[Any]:
    components = game_of(record).component_set(record.get("component_set"))
    if components.hash != record["components"]:
        raise ReplayError(
            f"This match was played with component set {record['components']:.12}, which is not at hand. "
            "Add that set to the record as component_set."
        )
    return components


def positions(record: Json) -> Iterator[tuple[State, Sequence[Event]]]:
    """The state after set-up and after each move, with the events that led to it. It is one object."""
    game, components = game_of(record), components_of(record)
    if not record.get("moves"):
        raise ReplayError("This record has no moves: a match can be replayed once it is finished.")
    try:
        state = game.new(len(record["seats"]), int(record["seed"], 16), record["rules"], components)
    except ValueError as error:
        raise ReplayError(str(error)) from None
    yield state, state.opening()
    for turn, move in enumerate(record["moves"]):
        try:
            events = state.apply(move["move"])
        except IllegalMove as error:
            raise ReplayError(f"This record does not replay at turn {turn}: {error}") from None
        yield state, events
    if state.seat is not None:
        raise ReplayError(f"This record stops after {len(record['moves'])} moves, before the game's end.")
