"""Phase 3A: each seat in turn takes its piles, and the goods from every Factory it has a worker on."""

from functools import lru_cache

from engines.titans_of_industry import events
from engines.titans_of_industry.goods import NO_KINDS, ONE, Kinds, bundle_in, goods_in, outputs
from engines.titans_of_industry.moves import PILES
from engines.titans_of_industry.position import Log, Position, Seats
from engines.titans_of_industry.tables import Building


def begin(position: Position, log: Log) -> None:
    _next_seat(position, position.order, log)


def _next_seat(position: Position, seats: Seats, log: Log) -> None:
    """These seats take their piles in turn, until one of them has a Factory to decide about."""
    position.card = position.boosted = None
    spaces = position.spaces
    for seat in seats:
        for pile in PILES:
            if spaces[pile] == seat:
                _take_pile(position, seat, pile, log)
        if seat in position.factories:
            if spaces["factory boost"] == seat:
                ask_boost(position, seat)
            else:
                position.card = position.factories[seat][0]
                ask_produce(position, seat)
            return


def _take_pile(position: Position, seat: int, pile: str, log: Log) -> None:
    amount, position.piles[pile] = position.piles[pile], 0
    if pile == "money":
        position.cash[seat] += amount
    else:
        position.goods[seat] += amount * ONE[pile]
    log.append(events.collect(seat, pile, amount))


def ask_boost(position: Position, seat: int) -> None:
    position.seat, position.decision = seat, "boost factory"
    position.options = tuple([card.moves.boost for card in position.factories[seat]])


def boost(position: Position, seat: int, move: str, log: Log) -> None:
    """The Factory is named now, not when the worker was placed (R11)."""
    position.boosted = card = position.tables.named_in[move]
    log.append(events.boost(seat, card.id, card.kind))
    position.card = position.factories[seat][0]
    ask_produce(position, seat)


def ask_produce(position: Position, seat: int) -> None:
    card = position.card
    assert card
    position.seat, position.decision = seat, "produce"
    position.options = _outputs(card, position.producible if card.wild else NO_KINDS, position.bonus_at(card))


@lru_cache(maxsize=4096)
def _outputs(card: Building, producible: Kinds, bonuses: int) -> tuple[str, ...]:
    return outputs(card.lines, goods_in(producible), bonuses)


def produce(position: Position, seat: int, move: str, log: Log) -> None:
    """The seat takes one Factory's goods, and goes on to its next Factory in board order."""
    card, factories = position.card, position.factories[seat]
    assert card
    bundle = bundle_in(move)
    position.goods[seat] += bundle.goods
    log.append(events.produce(seat, card.id, bundle.named))
    if card is factories[-1]:
        _next_seat(position, position.later[seat], log)
    else:
        position.card = factories[factories.index(card) + 1]
        ask_produce(position, seat)
