"""A hand, an offer or a playing area, kept as the number of cards of each fuel.

The same few thousand hands come up again and again, so the commonest operations remember their results.
"""

from collections.abc import Sequence
from functools import cache, lru_cache

from engines.kyoto_protocol.tables import FUELS, Counts

NOTHING: Counts = (0,) * len(FUELS)


@lru_cache(maxsize=16384)
def plus(counts: Counts, fuel: int, change: int) -> Counts:
    """The same cards with more of one fuel, or fewer if `change` is negative."""
    changed = list(counts)
    changed[fuel] += change
    return tuple(changed)


@cache
def refilled(offer: Counts, taken: int, refill: int | None) -> Counts:
    """The offer after one card has been taken and, while the deck lasts, replaced."""
    rest = plus(offer, taken, -1)
    return rest if refill is None else plus(rest, refill, 1)


def count_cards(cards: Sequence[int]) -> Counts:
    return tuple([cards.count(fuel) for fuel in range(len(FUELS))])


def by_name(counts: Counts) -> dict[str, int]:
    coal, oil, gas, wood, uranium = counts
    return {"coal": coal, "oil": oil, "gas": gas, "wood": wood, "uranium": uranium}


def names(counts: Counts) -> list[str]:
    return [name for name, count in zip(FUELS, counts, strict=True) for _ in range(count)]
