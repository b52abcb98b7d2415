"""Works out the fields of a view from seeded random games, for a game that declares only its moves."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import TYPE_CHECKING, Any

from engines.encoding.encoding import CannotEncode
from engines.encoding.fields import Field, Fixed, Flag, Number, OneOf
from engines.encoding.groups import BySeat, Items, Listed, Maybe, Record, Some
from engines.events import Json

if TYPE_CHECKING:
    from engines.game import State

# Trained weights depend on the fields that come out, so nothing in this module may change them.
MOST_GAMES = 300
MOST_DECISIONS = 3000
"""No further game is started after this many, so that a bot can do all this in its start-up time."""
LONGEST_GAME = 10_000
MOST_OPTIONS = 1000


def inferred_fields(
    new: Callable[[int, int], "State"], players: int, sizes: range, moves: Sequence[str]
) -> dict[str, Field]:
    """`new(players, seed)` sets up a game, and `sizes` are the table sizes that it allows."""
    views = _views_in_random_games(new, players)
    # A list goes by seat if its length follows the table size. With one size, only its name can tell.
    other = next((size for size in sizes if size != players), None)
    by_seat = {".players"} if other is None else set(_lists_as_long_as(other, new(other, 0).view(0), ""))

    def field_for(values: list[Any], path: str) -> Field:
        given = [value for value in values if value is not None]
        kinds = {list if isinstance(value, tuple) else type(value) for value in given}
        if not kinds:
            return Fixed(None)
        if kinds in ({str}, {str, int}):
            options = sorted(set(given), key=repr)
            if len(options) > MOST_OPTIONS:
                raise CannotEncode(f"The view's `{path[1:]}` takes over {MOST_OPTIONS} different values.")
            return OneOf(moves if set(options) <= set(moves) else options)  # Some moves may be rare.
        if len(given) < len(values):
            return Maybe(field_for(given, path))
        if kinds <= {bool, int, float}:
            return Flag() if kinds == {bool} else Number()
        if kinds == {dict}:
            return dict_field(values, path)
        if kinds == {list}:
            return list_field(values, path)
        raise CannotEncode(f"The view's `{path[1:]}` holds values of different types.")

    def dict_field(dicts: list[Json], path: str) -> Field:
        columns = _columns(dicts)
        fields = {key: field_for(column, f"{path}.{key}") for key, column in columns.items()}
        is_whole = all(len(column) == len(dicts) for column in columns.values())
        return Record(fields) if is_whole else Some(fields)

    def list_field(lists: list[Sequence[Any]], path: str) -> Field:
        lengths = set(map(len, lists))
        items = [item for items in lists for item in items]
        if lengths == {players} and path in by_seat:
            return BySeat(players, field_for(items, f"{path}[]"))
        if len(lengths) > 1:  # Good play may make a longer list than random play did.
            return Items(field_for(items, f"{path}[]"), 2 * max(lengths))
        if len({type(item) for item in items if item is not None}) > 1:  # As in ["coal", 3].
            return Listed(field_for(list(column), f"{path}[]") for column in zip(*lists, strict=True))
        return Listed([field_for(items, f"{path}[]")] * max(lengths))

    columns = _columns(views)
    if uneven := [key for key, column in columns.items() if len(column) < len(views)]:
        raise CannotEncode(f"Only some views have `{uneven[0]}`. Give it as None in the others.")
    return {key: field_for(it, f".{key}") for key, it in columns.items() if key not in ("you", "to_move")}


def _views_in_random_games(new: Callable[[int, int], "State"], players: int) -> list[Json]:
    views, decisions = [], 0
    for seed in range(MOST_GAMES):
        state, rng = new(players, seed), Random(seed)
        views.append(state.view(None))
        for turn in range(LONGEST_GAME):
            if state.seat is None:
                break
            views += [state.view(state.seat), state.view((seed + turn) % players)]
            legal = state.legal()
            state.apply(legal[int(rng.random() * len(legal))])  # Only `random` is the same in every Python.
            decisions += 1
        views += map(state.view, range(players))
        if decisions >= MOST_DECISIONS:
            break
    return views


def _columns(dicts: list[Json]) -> dict[str, list[Any]]:
    """The values that each key takes, with the keys sorted."""
    columns: dict[str, list[Any]] = {}
    for entries in dicts:
        for key, value in entries.items():
            columns.setdefault(key, []).append(value)
    return dict(sorted(columns.items()))


def _lists_as_long_as(length: int, value: Any, path: str) -> Iterator[str]:
    if isinstance(value, dict):
        for key, entry in value.items():
            yield from _lists_as_long_as(length, entry, f"{path}.{key}")
    elif isinstance(value, list | tuple):
        if len(value) == length:
            yield path
        for item in value:
            yield from _lists_as_long_as(length, item, f"{path}[]")
