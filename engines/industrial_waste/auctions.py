"""Playing Raw Materials starts an auction. Each seat bids once or passes, and the seller speaks last."""

from engines.events import Event
from engines.industrial_waste import actions, events
from engines.industrial_waste.moves import BIDS, PASS, bids_up_to
from engines.industrial_waste.position import Position


def bid(state: Position, seat: int, move: str) -> list[Event]:
    """A bidder must have the cash at once, and keeps any loans that it took even if it is outbid (R5)."""
    if move == PASS:
        amount, happened = 0, [events.PASS[seat]]
    else:
        state.high_bid = amount = BIDS[move]
        happened = [events.BID[amount][seat]]
        state.options = bids_up_to(state.tables.highest_bid)[amount]
        if state.cash[seat] < amount:
            state.borrow(seat, amount, happened)
    state.bids += (amount,)
    state.seat = (seat + 1) % state.players
    if seat == state.seller:
        happened.append(_sell(state))
        actions.next_turn(state, state.seat)
    return happened


def high_bidder(state: Position) -> int:
    return (state.seller + 1 + state.bids.index(state.high_bid)) % state.players


def _sell(state: Position) -> Event:
    """A rival who wins pays the seller, and a seller pays the bank. An unbid lot stays in the supply (R8)."""
    seller, lot, price = state.seller, state.lot, state.high_bid
    if not price:
        return events.no_sale(seller, lot)
    buyer = high_bidder(state)
    state.supply -= lot
    state.stock[buyer] += lot
    state.cash[buyer] -= price
    if buyer != seller:
        state.cash[seller] += price
    return events.sale(seller, buyer, lot, price)
