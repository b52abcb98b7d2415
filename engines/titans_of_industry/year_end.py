"""Phases 4 and 5: upkeep and cleanup. Nobody decides anything."""

from engines.events import Event
from engines.titans_of_industry import happenings
from engines.titans_of_industry.position import EMPTY_SPACES, Events, Position

UPKEEP_YEARS = (1923, 1925, 1927)
HIRING_FEE = 2


def upkeep(position: Position, events: list[Event]) -> Events:
    if position.year in UPKEEP_YEARS:
        for seat in position.order:
            amount = position.upkeep[seat]
            events.append(happenings.upkeep(seat, amount))
            position.pay(seat, amount, events)
    return position.end_phase(events)


def cleanup(position: Position, events: list[Event]) -> Events:
    # The first player goes last; then the seats on the Player Order spaces jump the queue (R19).
    spaces, order = position.spaces, [*position.order]
    order.append(order.pop(0))
    first, second = spaces["order 1"], spaces["order 2"]
    if first is not None:
        order.remove(first)
        order.insert(0, first)
    if second is not None:
        order.remove(second)
        order.insert(1, second)
    position.order = tuple(order)

    # Each worker back from training spot 2 brings a new one, who must be hired (R17).
    staying, returning = position.training
    for seat in returning:
        position.hired[seat] += 1
        events.append(happenings.hire(seat, HIRING_FEE, position.hired[seat]))
        position.pay(seat, HIRING_FEE, events)

    # Workers on spot 1 move to spot 2, and all others come home.
    position.training = (), staying
    position.hand = hand = position.hired.copy()
    for seat in staying:
        hand[seat] -= 1
    position.temp_worker = spaces["temp worker"]
    if position.temp_worker is not None:
        hand[position.temp_worker] += 1
    position.workers, position.spaces = {}, EMPTY_SPACES.copy()
    position.bribers = position.producible = 0

    # Every pile grows, taken or not.
    position.piles = {pile: amount + 1 for pile, amount in position.piles.items()}
    events.append(happenings.cleanup(position.year, staying, position.piles))
    position.year += 1
    return position.end_phase(events)
