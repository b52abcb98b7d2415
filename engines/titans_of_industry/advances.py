"""Phase 3C: each seat in turn claims the Temp Worker and places upgrade chits."""

from engines.events import Event
from engines.titans_of_industry import happenings
from engines.titans_of_industry.position import SITES, Events, Position, Seats
from engines.titans_of_industry.tables import BUSINESS, FACTORY

SKIP = "skip"
KIND_IN = {"upgrade factory": FACTORY, "upgrade business": BUSINESS}


def begin(position: Position, events: list[Event]) -> Events:
    return _next_seat(position, position.order, events)


def _next_seat(position: Position, seats: Seats, events: list[Event]) -> Events:
    spaces = position.spaces
    for seat in seats:
        if spaces["temp worker"] == seat:  # it joins the seat's hand at cleanup (R18)
            events.append(happenings.TEMP_WORKER[seat])
        if spaces["factory upgrade"] == seat:
            ask_factory(position, seat)
            return events
        if spaces["business upgrade"] == seat:
            ask_business(position, seat)
            return events
    return position.end_phase(events)


def ask_factory(position: Position, seat: int) -> None:
    _ask(position, seat, "upgrade factory")


def ask_business(position: Position, seat: int) -> None:
    _ask(position, seat, "upgrade business")


def _ask(position: Position, seat: int, decision: str) -> None:
    kind, moves = KIND_IN[decision], []
    for site in SITES[seat]:
        stack = position.stacks[site]
        if stack and stack[-1].kind == kind and not position.chits[site]:
            moves.append(stack[-1].moves.upgrade)
    position.seat, position.decision, position.options = seat, decision, (*moves, SKIP)


def upgrade(position: Position, seat: int, move: str) -> Events:
    """The chit is free, scores 1 point, and stays on its stack for good (R25)."""
    kind = KIND_IN[position.decision]
    if move == SKIP:
        events = [happenings.SKIP[kind][seat]]
    else:
        card = position.tables.named_in[move]
        position.chits = position.chits.copy()
        position.chits[position.site_of[card]] = 1
        events = [happenings.upgrade(seat, card.id, kind)]
    if kind == FACTORY and position.spaces["business upgrade"] == seat:
        ask_business(position, seat)
        return events
    return _next_seat(position, position.later[seat], events)
