"""Every move's wording, built once, and the moves that an offer, a hand or a playing area allows."""

from functools import lru_cache
from itertools import combinations_with_replacement

from engines.kyoto_protocol.tables import FUELS, MOST_CARDS, Counts

DRAW = "draw"
PASS = "pass"
TAKES = {f"take {name}": fuel for fuel, name in enumerate(FUELS)}
PLAYS = {
    f"play {count} {name}": (fuel, count)
    for fuel, name in enumerate(FUELS)
    for count in range(1, MOST_CARDS + 1)
}
FLIPS = {
    "flip " + " ".join(FUELS[fuel] for fuel in fuels): fuels
    for count in (1, 2)
    for fuels in combinations_with_replacement(range(len(FUELS)), count)
}
# For each fuel, its `play` moves from the smallest set to the largest.
_PLAYS_OF = [[move for move, (of, _) in PLAYS.items() if of == fuel] for fuel in range(len(FUELS))]


@lru_cache(maxsize=1024)
def acquisitions(offer: Counts, deck_has_cards: bool) -> tuple[str, ...]:
    """The ways to get a card. An offer of one fuel forbids drawing (R11)."""
    takes = tuple(move for move, fuel in TAKES.items() if offer[fuel])
    return (*takes, DRAW) if deck_has_cards and len(takes) > 1 else takes


@lru_cache(maxsize=8192)
def plays(hand: Counts) -> tuple[str, ...]:
    return tuple([move for fuel, held in enumerate(hand) for move in _PLAYS_OF[fuel][:held]])


@lru_cache(maxsize=8192)
def flips(up: Counts) -> tuple[str, ...]:
    """A flip takes at most two cards, so all counts from two upward can share one cached answer."""
    return _flips(tuple([count if count < 2 else 2 for count in up]))


@lru_cache(maxsize=256)
def _flips(up: Counts) -> tuple[str, ...]:
    return tuple(
        move for move, fuels in FLIPS.items() if all(up[fuel] >= fuels.count(fuel) for fuel in fuels)
    )
