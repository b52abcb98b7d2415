"""All chance in a game, derived from its seed.

`random.shuffle` may change between Python versions, and one shared generator would let the players'
choices shift later shuffles. Here each use of chance has a name, and a stream of its own.
"""

from collections.abc import Sequence
from hashlib import shake_256
from struct import unpack
from typing import TypeVar

T = TypeVar("T")


def _stream(seed: int, use: str, count: int) -> tuple[int, ...]:
    return unpack(f"<{count}Q", shake_256(f"{seed:x}/{use}".encode()).digest(8 * count))


def shuffled(items: Sequence[T], seed: int, use: str) -> list[T]:
    """The items in a random order that depends only on the seed, the use and how many they are.

    >>> shuffled("abcde", 7, "deck") == shuffled("abcde", 7, "deck") != shuffled("abcde", 7, "reshuffle 1")
    True
    """
    keys = _stream(seed, use, len(items))
    return [items[place] for place in sorted(range(len(items)), key=keys.__getitem__)]


def bot_seed(seed: int, seat: int) -> int:
    """A seed below 2**31 for a bot's own randomness. The deal cannot be worked out from it."""
    return _stream(seed, f"bot {seat}", 1)[0] >> 33
