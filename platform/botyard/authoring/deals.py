"""The deals of a local series, all following from one seed."""

from collections.abc import Hashable, Iterator, Sequence
from hashlib import shake_256
from itertools import count

from arena.runner.series import PlannedMatch
from engines import Json
from engines.chance import shuffled

Seating = tuple[int, ...]
"""Which entrant sits in each seat."""


def deal_seeds(first: int) -> Iterator[int]:
    yield first
    for number in count(1):
        yield int.from_bytes(shake_256(f"{first:x}/deal {number}".encode()).digest(16))


def seed_text(seed: int) -> str:
    """Writes a seed in the form that `--seed` accepts."""
    return f"{seed:032x}" if seed >> 64 else str(seed)


def rotated_matches(first_seed: int, versions: Sequence[Hashable]) -> Iterator[PlannedMatch]:
    """Rotates each deal through every seat. The first keeps the given order, and later ones are shuffled."""
    entrants = range(len(versions))
    for number, seed in enumerate(deal_seeds(first_seed)):
        order = shuffled(entrants, seed, "seating") if number else entrants
        yield from (PlannedMatch(seed, seating) for seating in rotations(order, versions))


def rotations(lineup: Sequence[int], versions: Sequence[Hashable]) -> list[Seating]:
    """The seatings of one deal. `versions` has an item for each entrant, equal for those that are alike.

    >>> rotations([0, 1, 2], "abc"), rotations([0, 1, 2, 3], "abab")
    ([(0, 1, 2), (2, 0, 1), (1, 2, 0)], [(0, 1, 2, 3), (3, 0, 1, 2)])
    """
    seats = range(len(lineup))
    return list(
        distinct([tuple(lineup[seat - shift] for seat in seats) for shift in seats], versions).values()
    )


def distinct(seatings: Sequence[Seating], versions: Sequence[Hashable]) -> dict[Hashable, Seating]:
    """Keeps the first of seatings that are alike, since on one deal they would play the same game."""
    kept: dict[Hashable, Seating] = {}
    for seating in seatings:
        kept.setdefault(likeness(seating, versions), seating)
    return kept


def likeness(seating: Seating, versions: Sequence[Hashable]) -> Hashable:
    return tuple(versions[entrant] for entrant in seating)


def seating_of(record: Json) -> Seating:
    return tuple(seat["entrant"] for seat in record["seats"])
