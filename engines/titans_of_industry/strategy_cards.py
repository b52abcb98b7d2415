"""Drawing three Corporate Strategy cards and keeping one: at set-up, and when a seat buys another."""

from functools import lru_cache
from itertools import permutations

from engines.events import Event
from engines.titans_of_industry.position import Position
from engines.titans_of_industry.tables import Strategy

DRAWN = 3


def draw(position: Position, seat: int) -> None:
    deck = position.strategy_deck
    position.drawn[seat], position.strategy_deck = deck[:DRAWN], deck[DRAWN:]


def draw_event(seat: int, cards: tuple[Strategy, ...]) -> Event:
    secret = {"cards": [card.id for card in cards], "names": [card.name for card in cards]}
    return Event("draw_strategy", {"seat": seat}, seat, secret)


@lru_cache(maxsize=1024)
def _keeps(cards: tuple[Strategy, ...]) -> tuple[str, ...]:
    return tuple([f"keep {' '.join(ids)}" for ids in permutations([card.id.lower() for card in cards])])


def keep_options(position: Position, seat: int) -> tuple[str, ...]:
    return _keeps(position.drawn[seat])


def keep(position: Position, seat: int, move: str, events: list[Event]) -> None:
    """The first card named is kept. The second goes under the deck, and the third under that."""
    kept, *returned = [position.tables.strategies[id] for id in move.upper().split()[1:]]
    position.strategies[seat] += (kept,)
    position.strategy_deck += tuple(returned)
    position.drawn[seat] = ()
    secret = {"card": kept.id, "name": kept.name, "returned": [card.id for card in returned]}
    events.append(Event("keep", {"seat": seat}, seat, secret))


def deal(position: Position) -> None:
    for seat in range(len(position.order)):
        draw(position, seat)
    position.dealt = tuple(position.drawn)
    position.ask(0, "opening keep")


def opening_keep(position: Position, seat: int, move: str, events: list[Event]) -> None:
    """In seat order, because the player order is not yet known (R3)."""
    keep(position, seat, move, events)
    if seat + 1 < len(position.order):
        position.ask(seat + 1, "opening keep")
