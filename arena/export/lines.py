"""One match as lines of an export: its record, or a training row for each move."""

from collections.abc import Iterator
from typing import Literal

import orjson

from arena.runner.record import first_state, win_shares
from engines import Json

Shape = Literal["records", "rows"]

END = b'{"end":true}\n'
"""The last line of a site's export, for a client that asks for it."""


def lines_of(
    record: Json, shape: Shape, with_state: bool = False, number: int = 1, final: bool = False
) -> bytes:
    """A match that was not played on a site has no id, so its rows use `number`."""
    items = training_rows(record, with_state, number, final) if shape == "rows" else [record]
    return b"".join(orjson.dumps(item, option=orjson.OPT_APPEND_NEWLINE) for item in items)


def training_rows(
    record: Json, with_state: bool = False, number: int = 1, final: bool = False
) -> Iterator[Json]:
    """With `final`, one more row holds the state after the last move, and the engine's own result."""
    # pandas turns a column of text into numbers if it can. To prevent that, a seed starts with 0x, and a
    # bot's name, which could be 007, is written as owner/name.
    state, seats, wins = first_state(record), record["seats"], win_shares(record)
    match = {
        "match": record.get("id", number),
        **{name: record[name] for name in ("game", "rules", "components")},
        "seed": f"0x{int(record['seed'], 16):032x}",
        "players": len(seats),
    }
    for turn, move in enumerate(record["moves"]):
        seat = seats[move["seat"]]
        row = match | {
            "turn": turn,
            "seat": move["seat"],
            "bot": full_name(seat),
            "submission": seat.get("submission"),
            "view": state.view(move["seat"]),
            "legal": state.legal(),
            "move": move["move"],
            "by": move["by"],
            "score": seat["score"],
            "rank": seat["rank"],
            "win": float(wins[move["seat"]]),
            "faulted": bool(seat["fault"]),
        }
        yield row | {"state": state.reveal()} if with_state else row
        state.apply(move["move"])
    if final:
        end: Json = {"turn": len(record["moves"]), "seat": None, "legal": [], "move": None}
        yield match | end | {"state": state.reveal(), **state.result()._asdict(), "tally": state.tally()}


def full_name(seat: Json) -> str:
    return f"{seat.get('owner', 'local')}/{seat.get('bot')}"
