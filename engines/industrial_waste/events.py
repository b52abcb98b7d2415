"""Every event, with its fields. rules.md says what they mean.

An event never changes, so the most common ones are built in advance, one for each seat.
"""

from engines.events import Event, kind
from engines.industrial_waste.tables import BID_CEILING, CARDS, PLAYERS


def _by_seat(type: str, **fields: object) -> list[Event]:
    return [Event(type, {"seat": seat, **fields}) for seat in range(PLAYERS[-1])]


# The deal and accidents
round_start = kind("round_start", "round", "starter")
last_round = kind("last_round", "round", "seat")
deal = kind("deal", "cards", "repeats")
reshuffle = kind("reshuffle", "size", "accident")
accident = kind("accident", "closing", "seats")
decline = kind("decline", "seat")
bribe = kind("bribe", "seat", "amount")
fine = kind("fine", "seat", "zone", "amount", "growth_lost")

# The draft
pick = kind("pick", "seat", "column", "cards")
draft_end = kind("draft_end", "discarded", "returned")

# The actions
order = kind("order", "seat", "advisor", "materials", "waste", "income")
grow = kind("grow", "seat", "advisor", "growth")
hire = kind("hire", "seat", "advisor", "workers")
fire = kind("fire", "seat", "advisor", "workers")
innovate = kind("innovate", "seat", "advisor", "tracks", "cost")
recycle = kind("recycle", "seat", "advisor", "removed")
tourism = kind("tourism", "seat", "advisor", "changes")
repay = kind("repay", "seat", "amount")
DISCARD = {card: _by_seat("discard", card=card) for card in CARDS}
SAVE = {card: _by_seat("save", card=card) for card in CARDS}

# Auctions
auction = kind("auction", "seat", "advisor", "lot")
PASS = _by_seat("pass")
BID = {amount: _by_seat("bid", amount=amount) for amount in range(1, BID_CEILING + 1)}
sale = kind("sale", "seller", "buyer", "lot", "price")
no_sale = kind("no_sale", "seller", "lot")

# Money
loan = kind("loan", "seat", "count", "amount")
costs = kind("costs", "amounts")
