"""Rebuilds a state from a view. Only the order of the deck and later shuffles have to be guessed."""

from random import Random

from engines.events import Json
from engines.industrial_waste import actions
from engines.industrial_waste.cards import hand_of
from engines.industrial_waste.moves import BRIBE, DECLINE, PICKS, Moves, bids_up_to
from engines.industrial_waste.position import ACTING, AUCTION, DRAFT
from engines.industrial_waste.state import WasteState
from engines.industrial_waste.tables import CARDS, Tables


def sample(view: Json, rng: Random, tables: Tables) -> WasteState:
    players = view["players"]
    state = WasteState(tables, len(players), seed=rng.getrandbits(64))
    deck = [card for card in CARDS for _ in range(view["deck"][card])]
    state.deck = sorted(deck, key=lambda _: rng.random())

    state.round, state.phase, state.seat = view["round"], view["phase"], view["to_move"]
    state.columns = [tuple(column) for column in view["columns"]]
    state.discards, state.accident_aside = list(view["discards"]), view["accident_aside"]
    state.supply = view["supply"]
    if auction := view["auction"]:
        state.seller, state.lot = auction["seller"], auction["lot"]
        state.bids, state.high_bid = tuple(auction["bids"]), auction["high_bid"]
    for seat, player in enumerate(players):
        state.growth[seat], state.workers[seat] = player["growth"], player["workers"]
        state.tracks[seat] = (player["labour"], player["input"], player["output"])
        state.waste[seat], state.stock[seat] = player["waste"], player["stock"]
        state.cash[seat], state.loans[seat] = player["cash"], player["loans"]
        state.hands[seat], state.saved[seat] = hand_of(tuple(player["hand"])), player["saved"]
    state.options = _options(state)
    return state


def _options(state: WasteState) -> Moves:
    """The legal moves, as the step that stopped at this decision would have left them."""
    if state.seat is None:
        return ()
    if state.phase == ACTING:
        return actions.legal(state, state.seat)
    if state.phase == AUCTION:
        return bids_up_to(state.tables.highest_bid)[state.high_bid]
    if state.phase == DRAFT:
        return tuple(move for move, cards in zip(PICKS, state.columns, strict=False) if cards)
    return (BRIBE, DECLINE)
