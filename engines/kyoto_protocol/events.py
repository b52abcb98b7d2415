"""Every event, with its fields. rules.md says what they mean.

An event never changes, so each one that a move can make is built only once.
"""

from functools import cache

from engines.events import Event, kind
from engines.kyoto_protocol.tables import FUELS

round_start = kind("round_start", "round", "goal", "offer")
passed = kind("pass", "seat")
closing_lap = kind("closing_lap", "round")
round_end = kind("round_end", "round", "discarded")
shortfall = kind("shortfall", "seat", "goal", "penalties")
pollution = kind("pollution", "fuel", "seats", "penalties")


@cache
def took(seat: int, fuel: int, refill: int | None) -> Event:
    return Event(
        "take", {"seat": seat, "fuel": FUELS[fuel], "refill": None if refill is None else FUELS[refill]}
    )


@cache
def drew(seat: int, fuel: int) -> Event:
    return Event("draw", {"seat": seat}, owner=seat, secret={"fuel": FUELS[fuel]})


@cache
def played(seat: int, fuel: int, count: int) -> Event:
    return Event("play", {"seat": seat, "fuel": FUELS[fuel], "count": count})


@cache
def flipped(seat: int, fuels: tuple[int, ...]) -> Event:
    return Event("flip", {"seat": seat, "fuels": [FUELS[fuel] for fuel in fuels]})
