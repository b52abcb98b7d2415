"""Phase 3A: each seat in turn takes its piles, and the goods from every Factory it has a worker on."""

from functools import lru_cache

from engines.events import Event
from engines.titans_of_industry import happenings
from engines.titans_of_industry.goods import ONE, Kinds, bundle_in, goods_in, outputs
from engines.titans_of_industry.position import PILES, Events, Position, Seats
from engines.titans_of_industry.tables import Building


def begin(position: Position, events: list[Event]) -> Events:
    return _next_seat(position, position.order, events)


def _next_seat(position: Position, seats: Seats, events: list[Event]) -> Events:
    position.boosted = None
    spaces = position.spaces
    for seat in seats:
        for pile in PILES:
            if spaces[pile] == seat:
                _take_pile(position, seat, pile, events)
        if seat in position.factories:
            if spaces["factory boost"] == seat:
                ask_boost(position, seat)
            else:
                position.card = position.factories[seat][0]
                ask_produce(position, seat)
            return events
    position.card = None
    return position.end_phase(events)


def _take_pile(position: Position, seat: int, pile: str, events: list[Event]) -> None:
    position.piles = piles = position.piles.copy()
    amount, piles[pile] = piles[pile], 0
    if pile == "money":
        position.cash[seat] += amount
    else:
        position.goods[seat] += amount * ONE[pile]
    events.append(happenings.collect(seat, pile, amount))


def ask_boost(position: Position, seat: int) -> None:
    position.seat, position.decision, position.card = seat, "boost factory", None
    position.options = tuple([card.moves.boost for card in position.factories[seat]])


def boost(position: Position, seat: int, move: str) -> Events:
    """The Factory is named now, not when the worker was placed (R11)."""
    position.boosted = card = position.tables.named_in[move]
    position.card = position.factories[seat][0]
    ask_produce(position, seat)
    return [happenings.boost(seat, card.id, card.kind)]


@lru_cache(maxsize=4096)
def _outputs(card: Building, producible: Kinds, bonuses: int) -> tuple[str, ...]:
    return outputs(card.lines, goods_in(producible), bonuses)


def ask_produce(position: Position, seat: int) -> None:
    """A chit and the boost each add a unit."""
    card = position.card
    assert card
    bonuses = position.chits[position.site_of[card]] + (card is position.boosted)
    position.seat = seat
    position.decision = "produce"
    position.options = _outputs(card, position.producible if card.wild else 0, bonuses)


def produce(position: Position, seat: int, move: str) -> Events:
    card, factories = position.card, position.factories[seat]
    assert card
    bundle = bundle_in(move)
    position.goods[seat] += bundle.goods
    events = [happenings.produce(seat, card.id, bundle.named)]
    if card is factories[-1]:
        return _next_seat(position, position.later[seat], events)
    position.card = factories[factories.index(card) + 1]
    ask_produce(position, seat)
    return events
