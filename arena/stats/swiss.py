"""Swiss pairing for any table size: neighbours in the standings sit together, unless they have met."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import permutations
from math import ceil

Met = defaultdict[int, Counter[int]]


def usual_rounds(entrants: int, seats: int) -> int:
    """Enough to sort the field, but no more than it takes to meet everyone.

    >>> usual_rounds(4, 4), usual_rounds(8, 4), usual_rounds(8, 2), usual_rounds(120, 4)
    (1, 3, 4, 8)
    """
    if entrants <= seats:
        return 1
    return max(3, min((entrants - 1).bit_length() + 1, ceil((entrants - 1) / (seats - 1))))


def table_sizes(entrants: int, seats: int) -> list[int]:
    """As few tables as hold everyone, filled evenly. A table of one is a bye.

    >>> table_sizes(10, 4), table_sizes(5, 2)
    ([4, 3, 3], [2, 2, 1])
    """
    tables = ceil(entrants / seats)
    return [entrants // tables + (table < entrants % tables) for table in range(tables)]


def pair(standings: Sequence[int], seats: int, earlier: Iterable[Sequence[int]]) -> list[list[int]]:
    """The next round's tables, from the entrants in order and all the tables so far.

    >>> pair([1, 2, 3, 4], 2, [])
    [[1, 3], [2, 4]]
    >>> pair([1, 3, 2, 4], 2, [[1, 3], [2, 4]])
    [[1, 2], [3, 4]]
    """
    met: Met = defaultdict(Counter)
    byes: Counter[int] = Counter()
    for table in earlier:
        byes[table[0]] += len(table) == 1
        for one, other in permutations(table, 2):
            met[one][other] += 1

    waiting, sizes = list(standings), table_sizes(len(standings), seats)
    resting = []
    if sizes[-1] == 1:
        resting = [[min(reversed(waiting), key=byes.__getitem__)]]
        waiting.remove(resting[0][0])
        sizes.pop()
    if not met:  # The first round keeps the top seeds apart.
        return [waiting[table :: len(sizes)] for table in range(len(sizes))] + resting

    tables = [_fill(size, waiting, met) for size in sizes]
    while _swap_out_repeats(tables, met):
        pass
    place = {entrant: index for index, entrant in enumerate(standings)}
    return [sorted(table, key=place.__getitem__) for table in tables] + resting


def _repeats(entrant: int, table: Iterable[int], met: Met) -> int:
    known = met[entrant]
    return sum(known[other] for other in table if other in known)


def _fill(size: int, waiting: list[int], met: Met) -> list[int]:
    """Fills a table from the top of the standings, preferring those who have met its entrants least."""
    table: list[int] = []
    while len(table) < size:
        stranger = next((entrant for entrant in waiting if met[entrant].keys().isdisjoint(table)), None)
        if stranger is None:
            stranger = min(waiting, key=lambda entrant: _repeats(entrant, table, met))
        waiting.remove(stranger)
        table.append(stranger)
    return table


def _swap_out_repeats(tables: list[list[int]], met: Met) -> bool:
    """Swaps entrants between tables, nearest first, to avoid repeat meetings. Returns whether it did."""
    swapped = False
    for index, table in reversed(list(enumerate(tables))):
        for seat in reversed(range(len(table))):
            if _repeats(table[seat], table, met):
                nearby = (index + way * step for step in range(1, len(tables)) for way in (1, -1))
                others = (tables[other] for other in nearby if 0 <= other < len(tables))
                swapped |= any(_swap(table, seat, other, met) for other in others)
    return swapped


def _swap(table: list[int], seat: int, other: list[int], met: Met) -> bool:
    mover = table[seat]
    change = _repeats(mover, other, met) - _repeats(mover, table, met)
    for place, partner in reversed(list(enumerate(other))):
        theirs = _repeats(partner, table, met) - _repeats(partner, other, met)
        if change + theirs - 2 * met[mover][partner] < 0:  # The two themselves do not meet.
            table[seat], other[place] = partner, mover
            return True
    return False
