"""Shares the cores out among processes that play matches side by side."""

import os
import sys
from collections.abc import Collection
from contextlib import suppress


def share_of(cores: Collection[int], number: int, among: int) -> list[int]:
    """The cores of one process. With too few to go round, each may use them all.

    >>> share_of({0, 1, 2, 3, 4}, 0, 2), share_of({0, 1, 2, 3, 4}, 1, 2), share_of({4, 6}, 2, 3)
    ([0, 2, 4], [1, 3], [4, 6])
    """
    return sorted(cores)[number % among :: among] if among <= len(cores) else sorted(cores)


def keep_to_own_cores(number: int, among: int) -> None:
    """Binds this process, and all that it starts from now on.

    A match's processes run strictly in turn. Left alone, the kernel moves each to whichever core is free as
    it wakes, and the cold caches cost a sixth of the speed.
    """
    if sys.platform == "linux":
        with suppress(OSError):  # Some containers forbid it.
            os.sched_setaffinity(0, share_of(os.sched_getaffinity(0), number, among))
