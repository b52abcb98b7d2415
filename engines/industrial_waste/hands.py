"""Columns and hands of cards, each with what it allows and what it becomes.

There are only some hundreds of either, so each is worked out once and shared by every game.
"""

from functools import cache

from engines.industrial_waste.moves import DISCARDS, FIRES, HIRES, PLAYS, REPAY, SAVE, SPENT, Moves
from engines.industrial_waste.tables import (
    ACCIDENT,
    ADVISOR,
    GROWTH,
    HIRING,
    INNOVATION,
    MATERIALS,
    ORDER,
    RECYCLE,
    TOURISM,
    Cards,
)


class Hand:
    """Never changes. Get one from `hand_of`."""

    __slots__ = (
        "after",
        "always",
        "cards",
        "fire",
        "growth",
        "hire",
        "innovation",
        "order",
        "repay",
        "settled",
    )

    def __init__(self, cards: Cards) -> None:
        self.cards = cards  # in alphabetical order
        self.after: dict[str, Hand] = {}  # by move, as far as `without` has been asked
        strength = 2 if ADVISOR in cards else 1

        def offer(card: str, moves: Moves) -> Moves:
            return moves[:strength] if card in cards else ()

        # The moves that also depend on the factory. Each is empty without its card.
        self.order = offer(ORDER, PLAYS[ORDER])
        self.growth = offer(GROWTH, PLAYS[GROWTH])
        self.innovation = strength if INNOVATION in cards else 0  # the most steps at once
        self.hire = offer(HIRING, HIRES)
        self.fire = offer(HIRING, FIRES)
        self.repay = offer(ADVISOR, (REPAY,))
        self.settled = {ORDER, GROWTH, INNOVATION, HIRING, ADVISOR}.isdisjoint(cards)  # if it has none

        self.always = (
            *(move for card in (MATERIALS, RECYCLE, TOURISM) for move in offer(card, PLAYS[card])),
            *(move for move, card in DISCARDS.items() if card in cards),
            *([SAVE] if len(cards) == 1 else []),
        )

    def __reduce__(self) -> tuple[object, ...]:
        return hand_of, (self.cards,)

    def without(self, move: str) -> "Hand":
        left = [] if move == SAVE else [*self.cards]
        for card in SPENT[move]:
            left.remove(card)
        self.after[move] = hand = hand_of(tuple(left))
        return hand


_HANDS: dict[Cards, Hand] = {}


def hand_of(cards: Cards) -> Hand:
    """The cards may come in any order."""
    try:
        return _HANDS[cards]
    except KeyError:
        in_order = tuple(sorted(cards))
        _HANDS[cards] = hand = Hand(cards) if cards == in_order else hand_of(in_order)
        return hand


class Column:
    """Never changes. Get one from `column_of`."""

    __slots__ = ("after", "cards", "hand")

    def __init__(self, cards: Cards) -> None:
        self.cards = cards  # as dealt
        self.hand = hand_of(cards)
        self.after: dict[str, Column | None] = {}  # by card, as far as `plus` has been asked

    def __reduce__(self) -> tuple[object, ...]:
        return column_of, (self.cards,)

    def plus(self, card: str) -> "Column | None":
        """None for a card that does not join it: a second of its kind, or the Accident."""
        joins = card not in self.cards and card != ACCIDENT
        self.after[card] = longer = column_of((*self.cards, card)) if joins else None
        return longer


@cache
def column_of(cards: Cards) -> Column:
    return Column(cards)


EMPTY, NO_COLUMN = hand_of(()), column_of(())
