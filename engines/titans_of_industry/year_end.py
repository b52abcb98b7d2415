"""Phases 4 and 5: upkeep and cleanup. Nobody decides anything."""

from engines.titans_of_industry import events
from engines.titans_of_industry.moves import PILES
from engines.titans_of_industry.position import Log, Position

UPKEEP_YEARS = (1923, 1925, 1927)


def upkeep(position: Position, log: Log) -> None:
    if position.year in UPKEEP_YEARS:
        for seat in position.order:
            log.append(events.upkeep(seat, position.upkeep[seat]))
            position.pay(seat, position.upkeep[seat], log)


def cleanup(position: Position, log: Log) -> None:
    # The first player goes last. Then the seats on the Player Order spaces move to those places (R19).
    spaces, order = position.spaces, [*position.order[1:], position.order[0]]
    for place, seat in enumerate((spaces["order 1"], spaces["order 2"])):
        if seat is not None:
            order.remove(seat)
            order.insert(place, seat)
    position.set_order(tuple(order))

    # Each worker back from training spot 2 brings a new one, who must be hired (R17).
    staying, returning = position.training
    fee = position.tables.numbers.hiring_fee
    for seat in returning:
        position.hired[seat] += 1
        log.append(events.hire(seat, fee, position.hired[seat]))
        position.pay(seat, fee, log)

    # Workers on spot 1 move to spot 2, and all others come home.
    position.training = (), staying
    position.hand = position.hired.copy()
    for seat in staying:
        position.hand[seat] -= 1
    position.temp_worker = spaces["temp worker"]
    if position.temp_worker is not None:
        position.hand[position.temp_worker] += 1
    position.clear_board()

    # Every pile grows, taken or not.
    for pile in PILES:
        position.piles[pile] += 1
    log.append(events.cleanup(position.year, staying, position.piles.copy()))
    position.year += 1
