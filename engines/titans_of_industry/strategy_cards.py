"""Drawing three Corporate Strategy cards and keeping one: at set-up, and when a seat buys another."""

from itertools import permutations
from operator import itemgetter

from engines.events import Event
from engines.titans_of_industry.position import Events, Position
from engines.titans_of_industry.tables import Strategy

DRAWN = 3
ORDERS = [itemgetter(*order) for order in permutations(range(DRAWN))]  # one for each of the `keep` moves


def draw(position: Position, seat: int) -> None:
    deck = position.strategy_deck
    position.drawn[seat], position.strategy_deck = deck[:DRAWN], deck[DRAWN:]


def draw_event(seat: int, cards: tuple[Strategy, ...]) -> Event:
    secret = {"cards": [card.id for card in cards], "names": [card.name for card in cards]}
    return Event("draw_strategy", {"seat": seat}, seat, secret)


def keep_options(position: Position, seat: int) -> tuple[str, ...]:
    first, second, third = position.drawn[seat]
    a, b, c = first.word, second.word, third.word
    return (
        f"keep {a} {b} {c}",
        f"keep {a} {c} {b}",
        f"keep {b} {a} {c}",
        f"keep {b} {c} {a}",
        f"keep {c} {a} {b}",
        f"keep {c} {b} {a}",
    )


def keep(position: Position, seat: int, move: str) -> Event:
    """The first card named is kept. The second goes under the deck, and the third under that."""
    kept, second, third = ORDERS[position.options.index(move)](position.drawn[seat])
    position.strategies[seat] += (kept,)
    position.strategy_deck += (second, third)
    position.drawn[seat] = ()
    secret = {"card": kept.id, "name": kept.name, "returned": (second.id, third.id)}
    return Event("keep", {"seat": seat}, seat, secret)


def deal(position: Position) -> None:
    for seat in range(len(position.order)):
        draw(position, seat)
    position.dealt = tuple(position.drawn)
    ask_opening_keep(position, 0)


def ask_opening_keep(position: Position, seat: int) -> None:
    position.seat, position.decision, position.options = seat, "opening keep", keep_options(position, seat)


def opening_keep(position: Position, seat: int, move: str) -> Events:
    """In seat order, because the player order is not yet known (R3)."""
    event = keep(position, seat, move)
    if seat + 1 < len(position.order):
        ask_opening_keep(position, seat + 1)
        return [event]
    return position.end_phase([event])
