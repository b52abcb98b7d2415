"""Phase 3A: each seat in turn takes its piles, and the goods from every Factory it has a worker on."""

from engines.events import Event
from engines.titans_of_industry.goods import bundle_in, outputs, plus, units
from engines.titans_of_industry.position import PILES, Position
from engines.titans_of_industry.tables import FACTORY


def begin(position: Position, events: list[Event]) -> None:
    _next_seat(position, position.order, events)


def _next_seat(position: Position, seats: tuple[int, ...], events: list[Event]) -> None:
    position.card = position.boosted = None
    for seat in seats:
        _take_piles(position, seat, events)
        if factories := position.staffed(seat, FACTORY):
            if position.spaces.get("factory boost") == seat:
                position.ask(seat, "boost factory")
            else:
                position.card = factories[0]
                position.ask(seat, "produce")
            return


def _take_piles(position: Position, seat: int, events: list[Event]) -> None:
    for place, pile in enumerate(PILES):
        if position.spaces.get(pile) == seat:
            amount = position.piles[place]
            position.piles = (*position.piles[:place], 0, *position.piles[place + 1 :])
            if pile == "money":
                position.cash[seat] += amount
            else:
                position.goods[seat] = plus(position.goods[seat], units(pile, amount))
            events.append(Event("collect", {"seat": seat, "pile": pile, "amount": amount}))


def boost_options(position: Position, seat: int) -> tuple[str, ...]:
    return tuple([card.moves["boost"] for card in position.staffed(seat, FACTORY)])


def boost(position: Position, seat: int, move: str, events: list[Event]) -> None:
    """The Factory is named now, not when the worker was placed (R11)."""
    position.boosted = card = position.tables.named_in[move]
    events.append(Event("boost", {"seat": seat, "card": card.id, "kind": FACTORY}))
    position.card = position.staffed(seat, FACTORY)[0]
    position.ask(seat, "produce")


def produce_options(position: Position, seat: int) -> tuple[str, ...]:
    card = position.subject()
    return outputs(card.lines, position.producible if card.wild else (), position.bonuses(card))


def produce(position: Position, seat: int, move: str, events: list[Event]) -> None:
    card, bundle = position.subject(), bundle_in(move)
    position.goods[seat] = plus(position.goods[seat], bundle.counts)
    events.append(Event("produce", {"seat": seat, "card": card.id, "goods": bundle.named}))
    factories = position.staffed(seat, FACTORY)
    if card is factories[-1]:
        _next_seat(position, position.after(seat), events)
    else:
        position.card = factories[factories.index(card) + 1]
        position.ask(seat, "produce")
