"""Feeds a bot what one seat of a recorded match was sent, and collects what it would play."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import NamedTuple

import orjson

from arena.runner.choosing import ChosenPrograms
from arena.runner.clock import Clock
from arena.runner.profile import Profile
from arena.runner.programs import Entrant
from arena.runner.record import messages
from arena.runner.seat import Seat
from arena.sandbox import Sandbox
from engines import Json


class Rehearsal(NamedTuple):
    moves: dict[int, object]
    """What it answered, by turn."""
    fault: Json | None
    log: str
    profile: Profile | None = None


def inputs_of(record: Json, seat: int, last_turn: int | None) -> list[Json]:
    """The seat's messages, all of them or up to that turn."""
    inputs = [sent.message for sent in messages(record) if sent.seat == seat]
    if last_turn is None:
        return inputs
    return [inputs[0], *(m for m in inputs if m["type"] == "turn" and m["turn"] <= last_turn)]


def as_lines(inputs: Sequence[Json]) -> bytes:
    return b"".join(orjson.dumps(message, option=orjson.OPT_APPEND_NEWLINE) for message in inputs)


def rehearse(sandbox: Sandbox, entrant: Entrant, inputs: Sequence[Json]) -> Rehearsal:
    """As in the match: confined, and with the time that the seat had left at each turn."""
    start, *later = inputs
    seat, moves = Seat(entrant, Clock(**start["clock"])), {}
    with ExitStack() as cleanup:
        seat.start(sandbox, ChosenPrograms(sandbox), start["game"], start, cleanup)
        for message in later:
            if seat.fault is None and message["type"] == "turn":
                question = {name: value for name, value in message.items() if name != "time_ms"}
                seat.set_clock(message["time_ms"])
                move, _ = seat.decide(message["turn"], orjson.dumps(question), message["legal"])
                if move is not None:
                    moves[message["turn"]] = move
        seat.finish(later[-1] if later and later[-1]["type"] == "end" else None)
    return Rehearsal(dict(moves), seat.fault, seat.log.text(), seat.profile)
