"""Sampling for a game that has no secrets and wrote no `_sample`.

The state is rebuilt from the seat's own events and view and from nothing else, so no secret can leak.
There are two ways. The first replays the moves that the events describe. If chance has had a part, that
fails, and the second sets each attribute of a new state from the view's field of the same name.
"""

from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy
from random import Random
from typing import Any

import orjson

from engines.events import Event, Json
from engines.game import CannotSample, Game, State, attributes_of

SPARE_POSITIONS = 100
"""How many more positions than there are events are tried, in the search for the moves that were made."""
TRIAL_MOVES = 100
"""The length of the trial game that shows whether a view gives the state's attributes as they are."""


class Rebuilder:
    def __init__(self, game: Game[Any]) -> None:
        self._game = game
        self._moves: list[str] = []  # The last search's result. The next position usually follows from it.
        self._plain_view: dict[int, bool] = {}  # The answer of `_has_plain_view`, by number of players.

    def sample(
        self, view: Json, rng: Random, events: Sequence[Json], rules: int, tables: Any, sizes: Sequence[int]
    ) -> State:
        """A state with this view, for the first number of players in `sizes` that can give one."""
        view, history, seed = _as_json(view), _as_json(list(events)), rng.getrandbits(128)

        def new(players: int, seed: int = seed) -> State:
            return self._game._new(players, seed, rules, tables)

        if type(new(sizes[0])).reveal is not State.reveal:
            raise self._refusal("Its `reveal` says that it has secrets")

        for players in sizes:
            if self._moves and (state := self._replay(new(players), self._moves, view, history)):
                return state
            if state := self._replay(new(players), [], view, history):
                return state

        for players in sizes:
            if players not in self._plain_view:
                self._plain_view[players] = _has_plain_view(new(players, 0))
            if self._plain_view[players]:
                state = _filled_in(new(players), new(players, seed + 1), seed, view)
                if state and len(state.tally()) == players:
                    return state
        raise self._refusal("Its events do not tell every move, and its view does not name every attribute")

    def _refusal(self, reason: str) -> CannotSample:
        return CannotSample(
            f"{self._game.title} cannot be sampled. {reason}, so its Game needs a method "
            "_sample(self, view, rng, events, rules, tables) that makes a state from what one seat has seen."
        )

    def _replay(self, state: State, start: list[str], view: Json, history: list[Json]) -> State | None:
        """Plays the moves in `start`, then searches for the further moves that give this history and view."""
        seat = view.get("you")
        heard = _heard(state.opening(), seat, history, 0)
        for move in start:
            if heard is None or move not in state.legal():
                return None
            heard = _heard(state.apply(move), seat, history, heard)

        pending = [] if heard is None else [(state, heard, start)]
        for _ in range(len(history) + SPARE_POSITIONS):
            if not pending:
                break
            state, heard, moves = pending.pop()
            if heard == len(history) and _as_json(state.view(seat)) == view:
                self._moves = moves
                return state
            legal = state.legal()
            named = history[heard].get("move") if heard < len(history) else None
            for move in [named] if isinstance(named, str) and named in legal else legal:
                after = state.clone()
                # A move that the seat did not hear of is not followed: nothing would limit the search.
                now = _heard(after.apply(move), seat, history, heard)
                if now is not None and now > heard:
                    pending.append((after, now, [*moves, move]))
        return None


def _heard(events: Sequence[Event], seat: int | None, history: list[Json], before: int) -> int | None:
    """The place in `history` after these events, or None if they are not what follows the place `before`."""
    seen = [shown for event in events if (shown := event.view(seat))]
    return before + len(seen) if _as_json(seen) == history[before : before + len(seen)] else None


def _has_plain_view(state: State) -> bool:
    """Plays a trial game, to see whether each field that is named after an attribute always equals it."""
    rng = Random(0)
    for _ in range(TRIAL_MOVES):
        if state.seat is None:
            break
        view = _as_json(state.view(state.seat))
        attributes = attributes_of(state).items()
        if any(name in view and _shaped_like(value, view[name]) != value for name, value in attributes):
            return False
        state.apply(rng.choice(state.legal()))
    return True


def _filled_in(state: State, other_deal: State, seed: int, view: Json) -> State | None:
    """Sets each attribute of a new state from the view's field of the same name. None if that is not enough.

    `state` was set up from `seed`, and `other_deal` from another seed.
    """
    fields, in_other_deal = {**view, "seat": view.get("to_move")}, attributes_of(other_deal)
    for name, value in attributes_of(state).items():
        if name in fields:
            setattr(state, name, _shaped_like(value, deepcopy(fields[name])))
            continue
        is_future_chance = isinstance(value, Random) or value == seed
        if not (is_future_chance or value == in_other_deal.get(name)):
            return None  # Chance decided it at set-up and the view does not show it, so it is a secret.
    with suppress(LookupError, ValueError):  # The view may be for another number of players.
        if _as_json(state.view(view.get("you"))) == view:
            return state
    return None


def _shaped_like(model: object, value: Any) -> Any:
    """JSON has lists only, where the state may have a tuple or a set."""
    if isinstance(value, list) and type(model) in (tuple, set, frozenset):
        kind: Any = type(model)
        return kind(tuple(item) if isinstance(item, list) else item for item in value)
    return value


def _as_json(value: object) -> Any:
    return orjson.loads(orjson.dumps(value, option=orjson.OPT_NON_STR_KEYS))
