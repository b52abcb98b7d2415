"""A hand of cards, the moves that its cards allow, and the hand that each move leaves."""

from engines.industrial_waste.moves import ACTIONS, REPAY, SAVE, Moves
from engines.industrial_waste.tables import Cards


def _without(cards: Cards, spent: Cards) -> Cards:
    left = list(cards)
    for card in spent:
        left.remove(card)
    return tuple(left)


class Hand:
    """A hand never changes. Get one from `hand_of`."""

    __slots__ = ("after", "always", "cards", "fire", "growth", "hire", "innovation_steps", "order", "repay")

    def __init__(self, cards: Cards) -> None:
        self.cards = cards  # in alphabetical order

        # For each move whose cards the hand holds, this is the hand that the move leaves.
        self.after = {
            move: hand_of(_without(cards, action.cards))
            for move, action in ACTIONS.items()
            if action.cards and set(action.cards) <= set(cards)
        }
        if len(cards) == 1:  # Only a last card may be saved.
            self.after[SAVE] = hand_of(())

        # These moves are legal only if the factory allows them too.
        self.order = self._moves("play order")
        self.growth = self._moves("play growth")
        self.hire = self._moves("hire")
        self.fire = self._moves("fire")
        self.repay = self._moves(REPAY)
        self.innovation_steps = max((ACTIONS[move].strength for move in self._moves("innovate")), default=0)

        # These moves are always legal.
        self.always = self._moves("play materials", "play recycle", "play tourism", "discard", SAVE)

    def _moves(self, *names: str) -> Moves:
        return tuple(move for move in self.after if ACTIONS[move].name in names)


class _Hands(dict[Cards, Hand]):
    """Each hand is built when it is first looked up. There are few hands, and all games share them."""

    def __missing__(self, cards: Cards) -> Hand:
        in_order = tuple(sorted(cards))
        self[cards] = Hand(cards) if cards == in_order else self[in_order]
        return self[cards]


hand_of = _Hands().__getitem__
"""The hand that holds these cards, which may come in any order."""

EMPTY = hand_of(())
