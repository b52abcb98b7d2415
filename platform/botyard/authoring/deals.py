"""The deals of a local series, all following from one seed."""

from collections.abc import Iterator
from hashlib import shake_256
from itertools import count

from arena.runner.series import PlannedMatch
from engines.chance import shuffled


def deal_seeds(first: int) -> Iterator[int]:
    yield first
    for number in count(1):
        yield int.from_bytes(shake_256(f"{first:x}/deal {number}".encode()).digest(16))


def seed_text(seed: int) -> str:
    """Writes a seed in the form that `--seed` accepts."""
    return f"{seed:032x}" if seed >> 64 else str(seed)


def rotated_matches(first_seed: int, players: int) -> Iterator[PlannedMatch]:
    """Rotates each deal through every seat. The first keeps the given order, and later ones are shuffled."""
    for number, seed in enumerate(deal_seeds(first_seed)):
        order = shuffled(range(players), seed, "seating") if number else list(range(players))
        for shift in range(players):
            yield PlannedMatch(seed, tuple(order[(seat - shift) % players] for seat in range(players)))
