"""The match record, format 1, and the protocol's messages as they follow from it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from arena.runner.clock import Clock
from engines import GAMES, ComponentSet, Game, Json, State
from engines.chance import bot_seed
from engines.game import ranks_by
from engines.referee import Referee

FORMAT = 1
PROTOCOL = 1


def new_record(game: Game[Any], rules: int, components: ComponentSet[Any], seed: int, clock: Clock) -> Json:
    """A record that still lacks `seats` and `moves`."""
    record = {
        "format": FORMAT,
        "game": game.slug,
        "rules": rules,
        "components": components.hash,
        "seed": f"{seed:032x}",
        "clock": clock.as_json(),
    }
    if not hash_is_enough(game, components.hash):
        record["component_set"] = components.data
    return record


def hash_is_enough(game: Game[Any], hash: str) -> bool:
    """A record need not hold a set that is shipped today, and will be kept once it no longer is."""
    return hash == game.components.hash and hash in game.released_sets


def components_of(record: Json) -> ComponentSet[Any]:
    """The set that the match was played with."""
    game, named = GAMES.require(record["game"]), record["components"]
    if "component_set" not in record and named != game.components.hash and named in game.released_sets:
        return _released_set(game, named)
    components = game.component_set(record.get("component_set"))
    if components.hash != named:
        raise ValueError(
            f"The record names the component set {named} but does not hold it. "
            "Put the components.toml that it was played with in the game's folder, under released/."
        )
    return components


@lru_cache(maxsize=16)
def _released_set(game: Game[Any], hash: str) -> ComponentSet[Any]:
    return game.component_set(game.released_sets[hash])


def first_state(record: Json) -> State:
    game = GAMES.require(record["game"])
    return game.new(len(record["seats"]), int(record["seed"], 16), record["rules"], components_of(record))


def ranks_after_faults(ranks: Sequence[int], faulted: Sequence[bool]) -> list[int]:
    """Faulted seats rank jointly last, and the others close up.

    >>> ranks_after_faults([1, 2, 3, 4], [True, False, True, False])
    [3, 1, 3, 2]
    """
    return ranks_by([(0, 0) if fault else (1, -rank) for rank, fault in zip(ranks, faulted, strict=True)])


def start_message(record: Json, components: ComponentSet[Any], seat: int) -> Json:
    return {
        "type": "start",
        "protocol": PROTOCOL,
        "game": record["game"],
        "rules": record["rules"],
        "components": components.data,
        "clock": record["clock"],
        "players": len(record["seats"]),
        "seat": seat,
        "seed": bot_seed(int(record["seed"], 16), seat),
        "params": record["seats"][seat].get("params", {}),
    }


def end_message(record: Json) -> Json:
    seats = record["seats"]
    return {
        "type": "end",
        "scores": [seat["score"] for seat in seats],
        "ranks": [seat["rank"] for seat in seats],
    }


def was_asked(record: Json, turn: int) -> bool:
    """Whether a bot was sent that turn: it made the move, or faulted on it."""
    move = record["moves"][turn]
    fault = record["seats"][move["seat"]]["fault"]
    return bool(move["by"] == "bot" or (fault and fault["turn"] == turn))


class Sent(NamedTuple):
    seat: int
    message: Json


def messages(record: Json) -> Iterator[Sent]:
    """Every message that the bots were sent, in order. On the wire each was `orjson.dumps(message)`."""
    seats, clock, components = record["seats"], record["clock"], components_of(record)
    for seat in range(len(seats)):
        yield Sent(seat, start_message(record, components, seat))

    referee = Referee(first_state(record), len(seats))
    left_us = [clock["bank_ms"] * 1000] * len(seats)
    for turn, move in enumerate(record["moves"]):
        seat = move["seat"]
        if was_asked(record, turn):
            left_us[seat] += clock["increment_ms"] * 1000
            yield Sent(seat, {**referee.ask(), "time_ms": left_us[seat] // 1000})
            left_us[seat] -= move["cpu_us"]
        referee.play(move["move"])

    yield from (Sent(seat, end_message(record)) for seat in range(len(seats)) if not seats[seat]["fault"])


def lowest_time_left_ms(record: Json) -> list[int]:
    """For each seat, the least that its bank held after any decision."""
    clock = record["clock"]
    left_us = [clock["bank_ms"] * 1000] * len(record["seats"])
    lowest_us: dict[int, int] = {}
    for turn, move in enumerate(record["moves"]):
        if was_asked(record, turn):
            seat = move["seat"]
            left_us[seat] += clock["increment_ms"] * 1000 - move["cpu_us"]
            lowest_us[seat] = min(left_us[seat], lowest_us.get(seat, left_us[seat]))
    return [max(0, lowest_us.get(seat, left)) // 1000 for seat, left in enumerate(left_us)]


def win_shares(record: Json) -> list[float]:
    """Each seat's part of the win. A shared first place splits it, and a faulted seat has none."""
    won = [seat["rank"] == 1 and not seat["fault"] for seat in record["seats"]]
    return [1 / sum(won) if winner else 0 for winner in won]
