"""A knockout for any table size. Tables 0 and 1 feed the next round's table 0, 2 and 3 feed 1, and so on."""

from collections.abc import Callable, Sequence
from typing import Any


def round_count(entrants: int, seats: int) -> int:
    return ((entrants - 1) // seats).bit_length() + 1


def first_round(seeds: Sequence[int], seats: int) -> list[list[int]]:
    """Seats the seeds in snake order. The top seeds get the smaller tables, and meet as late as possible.

    >>> first_round([1, 2, 3, 4, 5, 6], 2)
    [[1], [4, 5], [2], [3, 6]]
    >>> first_round([1, 2, 3, 4, 5, 6, 7, 8], 4)
    [[1, 4, 5, 8], [2, 3, 6, 7]]
    """
    order = [0]
    for _ in range(round_count(len(seeds), seats) - 1):
        order = [table for top in order for table in (top, 2 * len(order) - 1 - top)]
    tables: list[list[int]] = [[] for _ in order]
    for lap, start in enumerate(range(0, len(seeds), len(tables))):
        row = seeds[start : start + len(tables)]
        for table, entrant in zip(tables[-len(row) :], row[::-1] if lap % 2 else row, strict=True):
            table.append(entrant)
    return [tables[index] for index in order]


def byes(sizes: Sequence[int], seats: int) -> list[bool]:
    """Says which tables of a round are byes, because everyone at them would go through anyway."""
    if len(sizes) == 1:
        return [sizes[0] < 2]
    return [size <= seats // 2 or size + sizes[index ^ 1] <= seats for index, size in enumerate(sizes)]


def next_round(tables: Sequence[Sequence[int]], seats: int, merit: Callable[[int], Any]) -> list[list[int]]:
    """The top half of each table goes through, and any seat left goes to the best of the rest of the two.

    Each table is in finishing order. `merit` is a sort key that puts the best first.

    >>> next_round([[1, 4, 5], [2, 3, 6]], 3, merit=lambda entrant: entrant)
    [[1, 2, 3]]
    """
    half, following = seats // 2, []
    for upper, lower in zip(tables[::2], tables[1::2], strict=True):
        through, rest = [*upper[:half], *lower[:half]], [*upper[half:], *lower[half:]]
        following.append(through + sorted(rest, key=merit)[: seats - len(through)])
    return following


def table_count(entrants: int, seats: int) -> int:
    """The tables that are played, if nobody withdraws."""
    sizes = [len(table) for table in first_round(range(entrants), seats)]
    return byes(sizes, seats).count(False) + len(sizes) - 1
