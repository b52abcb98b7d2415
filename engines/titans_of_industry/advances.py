"""Phase 3C: each seat in turn claims the Temp Worker and places upgrade chits."""

from engines.titans_of_industry import events
from engines.titans_of_industry.moves import SKIP
from engines.titans_of_industry.position import SITES, Log, Position, Seats
from engines.titans_of_industry.tables import BUSINESS, FACTORY

KIND_IN = {"upgrade factory": FACTORY, "upgrade business": BUSINESS}


def begin(position: Position, log: Log) -> None:
    _next_seat(position, position.order, log)


def _next_seat(position: Position, seats: Seats, log: Log) -> None:
    spaces = position.spaces
    for seat in seats:
        if spaces["temp worker"] == seat:  # The Temp Worker joins the seat's hand at cleanup (R18).
            log.append(events.temp_worker(seat))
        if spaces["factory upgrade"] == seat or spaces["business upgrade"] == seat:
            position.decision = "upgrade factory" if spaces["factory upgrade"] == seat else "upgrade business"
            ask_upgrade(position, seat)
            return


def ask_upgrade(position: Position, seat: int) -> None:
    """The chit goes on one of the seat's own top cards of the right kind, if its stack has none."""
    kind, moves = KIND_IN[position.decision], []
    for site in SITES[seat]:
        stack = position.stacks[site]
        if stack and stack[-1].kind == kind and not position.chits[site]:
            moves.append(stack[-1].moves.upgrade)
    position.seat, position.options = seat, (*moves, SKIP)


def upgrade(position: Position, seat: int, move: str, log: Log) -> None:
    """The chit is free, scores 1 point, and stays on its stack for good (R25)."""
    kind = KIND_IN[position.decision]
    if move == SKIP:
        log.append(events.skip(seat, kind))
    else:
        card = position.tables.named_in[move]
        position.add_chit(card)
        log.append(events.upgrade(seat, card.id, kind))
    if kind == FACTORY and position.spaces["business upgrade"] == seat:
        position.decision = "upgrade business"
        ask_upgrade(position, seat)
    else:
        _next_seat(position, position.later[seat], log)
