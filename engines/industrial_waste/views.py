"""What a seat may see, which is everything but the order of the deck (R29). rules.md explains each field."""

from engines.events import Json
from engines.game import check_viewer
from engines.industrial_waste.auctions import high_bidder
from engines.industrial_waste.position import AUCTION, OVER, Position
from engines.industrial_waste.scoring import score
from engines.industrial_waste.tables import CARDS


def view(state: Position, you: int | None) -> Json:
    check_viewer(you, state.players)
    deck = dict.fromkeys(CARDS, 0)
    for card in state.deck:
        deck[card] += 1
    return {
        "you": you,
        "to_move": state.seat,
        "round": state.round,
        "last_round": state.phase == OVER or state.is_last_round(),
        "phase": state.phase,
        "starter": state.starter(),
        "columns": [list(column) for column in state.columns],
        "auction": _auction(state) if state.phase == AUCTION else None,
        "supply": state.supply,
        "deck_size": len(state.deck),
        "deck": deck,
        "discards": state.discards.copy(),
        "accident_aside": state.accident_aside,
        "players": [_player(state, seat) for seat in range(state.players)],
    }


def reveal(state: Position) -> Json:
    return {**view(state, None), "deck_cards": list(state.deck)}


def _auction(state: Position) -> Json:
    return {
        "seller": state.seller,
        "lot": state.lot,
        "bidders": [(state.seller + 1 + place) % state.players for place in range(state.players)],
        "bids": list(state.bids),
        "high_bid": state.high_bid,
        "high_bidder": high_bidder(state) if state.high_bid else None,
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
        "score": score(state, seat),
    }
