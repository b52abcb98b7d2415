"""What only you can tell `check-game` about your game. Every name is optional, and so is this file."""

from random import Random

from .game import CROPS, FRUITS, Orchard

MOST_DECISIONS = len(FRUITS) * len(CROPS)  # No game can be longer.


def check(state: Orchard, before: Orchard) -> None:
    """Asserts what is always true. `before` is the state one move earlier, or the same state."""
    for fruit in FRUITS:
        growing = sum(tree["crop"] for tree in state.trees.values() if tree["fruit"] == fruit)
        assert growing + sum(basket[fruit] for basket in state.baskets) == sum(CROPS), "fruit went missing"
    assert state.favourites == before.favourites


def scramble(state: Orchard, observer: int | None, rng: Random) -> None:
    """Deals again all that the observer cannot see. If its view or events then change, a secret leaks."""
    others = [seat for seat in range(len(state.favourites)) if seat != observer]
    unseen = [fruit for fruit in FRUITS if observer is None or fruit != state.favourites[observer]]
    for seat, fruit in zip(others, rng.sample(unseen, len(others)), strict=True):
        state.favourites[seat] = fruit
