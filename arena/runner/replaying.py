"""Gives a confined engine the moves of a finished match, to see whether it still plays them the same way."""

from arena.runner.engine import Engine
from arena.runner.failures import GameFailure
from arena.runner.record import ranks_after_faults
from engines import Json


def check_replay(engine: Engine, record: Json) -> None:
    """Raises GameFailure at the first difference. The record must hold its `component_set`."""
    seats, setup = record["seats"], {name: record[name] for name in ("game", "rules", "seed")}
    step, _ = engine.tell(
        setup | {"players": len(seats), "components": record["component_set"], "faulted": []}
    )
    forced = list(step["made"])
    for turn, stored in enumerate(record["moves"]):
        seat = forced[0]["seat"] if forced else step["seat"]
        if seat is None:
            raise GameFailure(
                f"The game now ends after {turn} moves, but the match had {len(record['moves'])}."
            )
        legal = [forced[0]["move"]] if forced else step["legal"]
        if seat != stored["seat"] or stored["move"] not in legal:
            raise GameFailure(
                f"At turn {turn} seat {stored['seat']} played {stored['move']!r}, and now cannot."
            )
        if forced:
            del forced[0]
        else:
            step, _ = engine.tell(stored["move"])
            forced = list(step["made"])
    if forced or step["seat"] is not None:
        raise GameFailure("The game now goes on after the match's last move.")

    ranks = ranks_after_faults(step["ranks"], [seat["fault"] is not None for seat in seats])
    for name, now in (("score", step["scores"]), ("rank", ranks)):
        if now != (before := [seat[name] for seat in seats]):
            raise GameFailure(f"The {name}s were {before}, and are now {now}.")
