"""Rebuilds a state from a view. Only the order of the deck and later shuffles have to be guessed."""

from random import Random

from engines.events import Json
from engines.industrial_waste.hands import column_of, hand_of
from engines.industrial_waste.state import WasteState
from engines.industrial_waste.tables import CARDS, Tables


def sample(view: Json, rng: Random, tables: Tables) -> WasteState:
    players = view["players"]
    state = WasteState(tables, len(players), seed=rng.getrandbits(64))
    deck = [card for card in CARDS for _ in range(view["deck"][card])]
    state.deck = tuple(sorted(deck, key=lambda _: rng.random()))

    state.round, state.phase, state.seat = view["round"], view["phase"], view["to_move"]
    state.columns = [column_of(tuple(column)) for column in view["columns"]]
    state.discards, state.accident_aside = list(view["discards"]), view["accident_aside"]
    state.supply = view["supply"]
    if auction := view["auction"]:
        state.auction = (auction["seller"], auction["lot"], tuple(auction["bids"]))
    for seat, player in enumerate(players):
        state.growth[seat], state.workers[seat] = player["growth"], player["workers"]
        state.tracks[seat] = (player["labour"], player["input"], player["output"])
        state.waste[seat], state.stock[seat] = player["waste"], player["stock"]
        state.cash[seat], state.loans[seat] = player["cash"], player["loans"]
        state.hands[seat], state.saved[seat] = hand_of(tuple(player["hand"])), player["saved"]
    return state
