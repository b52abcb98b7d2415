"""All chance in a game, derived from its seed.

`random.shuffle` may change between Python versions, and one shared generator would let the players'
choices shift later shuffles. Here each use of chance has a name, and a stream of its own.
"""

from collections.abc import Sequence
from functools import cache, partial
from hashlib import shake_256
from struct import Struct
from typing import TypeVar

T = TypeVar("T")


@cache
def _numbers(count: int) -> Struct:
    return Struct(f"<{count}Q")


def _stream(seed: int, use: str, count: int) -> tuple[int, ...]:
    return _numbers(count).unpack(shake_256(b"%x/%b" % (seed, use.encode())).digest(8 * count))


def shuffled(items: Sequence[T], seed: int, use: str) -> list[T]:
    """The items in a random order that depends only on the seed, the use and how many they are.

    >>> shuffled("abcde", 7, "deck") == shuffled("abcde", 7, "deck") != shuffled("abcde", 7, "reshuffle 1")
    True
    """
    order = [*items]
    # Each item in turn takes the stream's next number as its key.
    order.sort(key=partial(next, iter(_stream(seed, use, len(order)))))
    return order


def bot_seed(seed: int, seat: int) -> int:
    """A seed below 2**31 for a bot's own randomness. The deal cannot be worked out from it."""
    return _stream(seed, f"bot {seat}", 1)[0] >> 33
