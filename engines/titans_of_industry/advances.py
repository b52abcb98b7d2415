"""Phase 3C: each seat in turn claims the Temp Worker and places upgrade chits."""

from engines.events import Event
from engines.titans_of_industry.position import Position, Stack
from engines.titans_of_industry.tables import BUSINESS, FACTORY

SKIP = "skip"
KIND_IN = {"upgrade factory": FACTORY, "upgrade business": BUSINESS}


def begin(position: Position, events: list[Event]) -> None:
    _next_seat(position, position.order, events)


def _next_seat(position: Position, seats: tuple[int, ...], events: list[Event]) -> None:
    spaces = position.spaces
    for seat in seats:
        if spaces.get("temp worker") == seat:  # it joins the seat's hand at cleanup (R18)
            events.append(Event("temp_worker", {"seat": seat}))
        if spaces.get("factory upgrade") == seat:
            position.ask(seat, "upgrade factory")
            return
        if spaces.get("business upgrade") == seat:
            position.ask(seat, "upgrade business")
            return


def upgrade_options(position: Position, seat: int) -> tuple[str, ...]:
    kind = KIND_IN[position.decision]
    tops = [stack.top for stack in position.stacks[seat] if not stack.upgraded]
    return (*[card.moves["upgrade"] for card in tops if card.kind == kind], SKIP)


def upgrade(position: Position, seat: int, move: str, events: list[Event]) -> None:
    """The chit is free, scores 1 point, and stays on its stack for good (R25)."""
    kind = KIND_IN[position.decision]
    if move == SKIP:
        events.append(Event("skip", {"seat": seat, "kind": kind}))
    else:
        card = position.tables.named_in[move]
        position.stacks[seat] = tuple(
            [
                Stack(seat, card, stack.cards, True) if stack.top is card else stack
                for stack in position.stacks[seat]
            ]
        )
        events.append(Event("upgrade", {"seat": seat, "card": card.id, "kind": kind}))
    if kind == FACTORY and position.spaces.get("business upgrade") == seat:
        position.ask(seat, "upgrade business")
    else:
        _next_seat(position, position.after(seat), events)
