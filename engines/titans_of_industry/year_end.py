"""Phases 4 and 5: upkeep and cleanup. Nobody decides anything."""

from engines.events import Event
from engines.titans_of_industry.position import PILES, Position

UPKEEP_YEARS = (1923, 1925, 1927)
HIRING_FEE = 2


def upkeep_of(position: Position, seat: int) -> int:
    return sum([stack.top.upkeep for stack in position.stacks[seat]])


def upkeep(position: Position, events: list[Event]) -> None:
    if position.year in UPKEEP_YEARS:
        for seat in position.order:
            amount = upkeep_of(position, seat)
            events.append(Event("upkeep", {"seat": seat, "amount": amount}))
            position.pay(seat, amount, events)


def cleanup(position: Position, events: list[Event]) -> None:
    # The first player goes last; then the seats on the Player Order spaces jump the queue (R19).
    jumps = [position.spaces.get("order 1"), position.spaces.get("order 2")]
    order = [seat for seat in position.order[1:] + position.order[:1] if seat not in jumps]
    for place, jumper in enumerate(jumps):
        if jumper is not None:
            order.insert(place, jumper)
    position.order = tuple(order)

    # Each worker back from training spot 2 brings a new one, who must be hired (R17).
    staying, returning = position.training
    for seat in returning:
        position.hired[seat] += 1
        events.append(Event("hire", {"seat": seat, "price": HIRING_FEE, "hired": position.hired[seat]}))
        position.pay(seat, HIRING_FEE, events)

    # Workers on spot 1 move to spot 2, and all others come home.
    position.training = (), staying
    position.temp_worker = position.spaces.get("temp worker")
    position.hand = [
        hired - staying.count(seat) + (seat == position.temp_worker)
        for seat, hired in enumerate(position.hired)
    ]
    position.board, position.workers, position.spaces, position.producible = {}, {}, {}, ()

    # Every pile grows, taken or not.
    position.piles = tuple([pile + 1 for pile in position.piles])
    piles = dict(zip(PILES, position.piles, strict=True))
    events.append(Event("cleanup", {"year": position.year, "training": staying, "piles": piles}))
    position.year += 1
