"""Every event, with its fields. rules.md says what they mean.

`landfill` and `resign` carry numbers from the component set, so tables.py builds those two.
"""

from engines.events import Event, kind

SEATS = range(5)


def by_seat(type: str, **fields: object) -> list[Event]:
    """An event never changes, so the most common ones are built only once, for each seat."""
    return [Event(type, {"seat": seat, **fields}) for seat in SEATS]


round_start = kind("round_start", "round", "leader")
reshuffle = kind("reshuffle", "count")

# Where a card goes
place = kind("place", "seat", "card")
hold = kind("hold", "seat", secret="card")
load = kind("load", "seat", "card")

# Littering
redraw = kind("redraw", "seat", "cards")
draw = kind("draw", "seat", "count", secret="cards")
litter = kind("litter", "seat", "count", secret="cards")
refill = kind("refill", "added", "removed", secret="golden", owned=False)

# Investment
INVEST = by_seat("invest")
facility = kind("facility", "seat", "board", "capacity", "cost")
multiplier = kind("multiplier", "seat", "board", "multiplier", "cost")
unlock = kind("unlock", "seat", "sector", "cost", "rate")
plant = kind("plant", "seat", "sector", "row", "plants", "cost")
incinerator = kind("incinerator", "seat", "space", "cost")
DONE_BUYING = by_seat("done", phase="buy")

# Recycling and incineration
recycle = kind("recycle", "seat", "sector", "row", "count", secret="cards")
put_back = kind("return", "seat", "sector", "count", secret="cards")
inspect = kind("inspect", "cards", "unburnable")
burn = kind("burn", "seat", "space", "cards", "income")

# Processing
DONE_LOADING = by_seat("done", phase="load")
process = kind("process", "seat", "board", "cards", "multiplier", "income")
round_end = kind("round_end", "round", "discarded")
