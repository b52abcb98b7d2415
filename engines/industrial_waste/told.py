"""Every event, with its fields. rules.md says what they mean. The commonest are built once, by seat."""

from engines.events import Event, kind
from engines.industrial_waste.tables import BID_CEILING, CARDS, PLAYERS

_SEATS = range(PLAYERS[-1])

round_start = kind("round_start", "round", "starter")
last_round = kind("last_round", "round", "seat")
deal = kind("deal", "cards", "repeats")
reshuffle = kind("reshuffle", "size", "accident")
accident = kind("accident", "closing", "seats")
decline = kind("decline", "seat")
bribe = kind("bribe", "seat", "amount")
fine = kind("fine", "seat", "zone", "amount", "growth_lost")

pick = kind("pick", "seat", "column", "cards")
draft_end = kind("draft_end", "discarded", "returned")

order = kind("order", "seat", "advisor", "materials", "waste", "income")
grow = kind("grow", "seat", "advisor", "growth")
hire = kind("hire", "seat", "advisor", "workers")
fire = kind("fire", "seat", "advisor", "workers")
innovate = kind("innovate", "seat", "advisor", "tracks", "cost")
recycle = kind("recycle", "seat", "advisor", "removed")
tourism = kind("tourism", "seat", "advisor", "changes")
repay = kind("repay", "seat", "amount")
DISCARD = {card: [Event("discard", {"seat": seat, "card": card}) for seat in _SEATS] for card in CARDS}
SAVE = {card: [Event("save", {"seat": seat, "card": card}) for seat in _SEATS] for card in CARDS}

auction = kind("auction", "seat", "advisor", "lot")
PASS = [Event("pass", {"seat": seat}) for seat in _SEATS]
BID = {
    amount: [Event("bid", {"seat": seat, "amount": amount}) for seat in _SEATS]
    for amount in range(1, BID_CEILING + 1)
}
sale = kind("sale", "seller", "buyer", "lot", "price")
no_sale = kind("no_sale", "seller", "lot")

loan = kind("loan", "seat", "count", "amount")
costs = kind("costs", "amounts")
