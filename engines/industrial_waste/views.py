"""The table as JSON. Every seat sees the same, and rules.md describes each field."""

from engines.events import Json
from engines.industrial_waste.position import OVER, Auction, Position
from engines.industrial_waste.tables import CARDS


def view(state: Position, you: int | None) -> Json:
    deck = dict.fromkeys(CARDS, 0)
    for card in state.undrawn():
        deck[card] += 1
    return {
        "you": you,
        "to_move": state.seat,
        "round": state.round,
        "last_round": state.phase == OVER or state.is_last_round(),
        "phase": state.phase,
        "starter": state.starter(),
        "columns": [[*column.cards] for column in state.columns],
        "auction": _auction(state.auction, state.players) if state.auction else None,
        "supply": state.supply,
        "deck_size": len(state.deck) - state.drawn,
        "deck": deck,
        "discards": state.discards.copy(),
        "accident_aside": state.accident_aside,
        "players": [_player(state, seat) for seat in range(state.players)],
    }


def _auction(auction: Auction, players: int) -> Json:
    seller, lot, amounts = auction
    bidders = [(seller + 1 + place) % players for place in range(players)]
    high_bid = max((0, *amounts))
    return {
        "seller": seller,
        "lot": lot,
        "bidders": bidders,
        "bids": list(amounts),
        "high_bid": high_bid,
        "high_bidder": bidders[amounts.index(high_bid)] if high_bid else None,
    }


def _player(state: Position, seat: int) -> Json:
    labour, materials, waste = state.tracks[seat]
    return {
        "growth": state.growth[seat],
        "workers": state.workers[seat],
        "labour": labour,
        "input": materials,
        "output": waste,
        "waste": state.waste[seat],
        "zone": state.zone(seat).name,
        "stock": state.stock[seat],
        "cash": state.cash[seat],
        "loans": state.loans[seat],
        "hand": list(state.hands[seat].cards),
        "saved": state.saved[seat],
        "lacks": [*state.lacks_for_order(seat)],
        "score": state.score(seat),
    }
