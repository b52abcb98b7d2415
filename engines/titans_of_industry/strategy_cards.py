"""Drawing three Corporate Strategy cards and keeping one: at set-up, and when a seat buys another."""

from engines.titans_of_industry import events
from engines.titans_of_industry.moves import keeps
from engines.titans_of_industry.position import Log, Position

DRAWN = 3


def draw(position: Position, seat: int) -> None:
    deck = position.strategy_deck
    position.drawn[seat], position.strategy_deck = deck[:DRAWN], deck[DRAWN:]


def keep_options(position: Position, seat: int) -> tuple[str, ...]:
    first, second, third = position.drawn[seat]
    return keeps(first.word, second.word, third.word)


def keep(position: Position, seat: int, move: str, log: Log) -> None:
    """The first card named is kept. The second goes under the deck, and the third under that."""
    _, first_id, second_id, third_id = move.upper().split()
    cards = position.tables.strategies
    kept, second, third = cards[first_id], cards[second_id], cards[third_id]
    position.strategies[seat] += (kept,)
    position.strategy_deck += (second, third)
    position.drawn[seat] = ()
    log.append(events.keep(seat, kept.id, kept.name, (second.id, third.id)))


# Set-up


def deal(position: Position) -> None:
    for seat in range(len(position.order)):
        draw(position, seat)
    position.dealt = tuple(position.drawn)
    ask_opening_keep(position, 0)


def ask_opening_keep(position: Position, seat: int) -> None:
    position.seat, position.decision, position.options = seat, "opening keep", keep_options(position, seat)


def opening_keep(position: Position, seat: int, move: str, log: Log) -> None:
    """The seats choose in seat order, because the player order is not yet known (R3)."""
    keep(position, seat, move, log)
    if seat + 1 < len(position.order):
        ask_opening_keep(position, seat + 1)
