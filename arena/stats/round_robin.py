"""A round robin for any table size: everyone sits equally often, and every pair meets.

The entrants are numbered around a ring. A pattern is a set of places on it, and each rotation of a pattern
makes one table. So everyone plays equally often, and how often two meet depends only on their distance. The
search looks for patterns in which every distance occurs about equally often (a difference family).
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, permutations
from random import Random
from typing import NamedTuple

import numpy

Table = tuple[int, ...]

EFFORT = 400
"""A ring of n is searched EFFORT / n times, and up to PATIENCE times as often for an even or exact design."""
PATIENCE = 30


class Design(NamedTuple):
    ring: int
    """The ring's size. An entrant left over is the hub, which sits at every table that `spokes` makes."""
    patterns: tuple[Table, ...]
    spokes: int
    """If not 0, so many evenly spaced entrants also share a table."""
    meetings: tuple[int, int]
    """The fewest and the most tables that a pair shares."""

    @property
    def tables(self) -> int:
        return self.ring * len(self.patterns) + (self.spokes and self.ring // self.spokes)

    @property
    def unevenness(self) -> int:
        return self.meetings[1] - self.meetings[0]


def table_count(entrants: int, seats: int) -> int:
    if entrants <= seats:
        return 1
    return entrants * (entrants - 1) // 2 if seats == 2 else design(entrants, seats).tables


def schedule(entrants: int, seats: int) -> list[list[Table]]:
    """Rounds of tables of the entrants 0, 1, 2... Nobody sits twice in a round.

    >>> schedule(4, 2)
    [[(0, 3), (1, 2)], [(1, 3), (0, 2)], [(2, 3), (0, 1)]]
    """
    if entrants <= seats:
        return [[tuple(range(entrants))]]
    rounds: list[list[Table]] = []
    busy = [0] * entrants  # A bit for each round.
    for table in _pairs(entrants) if seats == 2 else _tables(design(entrants, seats), entrants):
        taken = 0
        for entrant in table:
            taken |= busy[entrant]
        first_free = ~taken & (taken + 1)
        for entrant in table:
            busy[entrant] |= first_free
        if first_free.bit_length() > len(rounds):
            rounds.append([])
        rounds[first_free.bit_length() - 1].append(tuple(sorted(table)))
    return rounds


def _pairs(entrants: int) -> Iterator[Table]:
    """The circle method."""
    ring = entrants - 1 + entrants % 2
    for turn in range(ring):
        if ring < entrants:
            yield turn, ring
        for step in range(1, ring // 2 + 1):
            yield (turn + step) % ring, (turn - step) % ring


def _tables(plan: Design, entrants: int) -> Iterator[Table]:
    if plan.spokes:
        gap = plan.ring // plan.spokes
        for turn in range(gap):
            yield (*range(turn, plan.ring, gap), *range(plan.ring, entrants))
    for pattern in plan.patterns:
        for turn in range(plan.ring):
            yield tuple((place + turn) % plan.ring for place in pattern)


@lru_cache(maxsize=2048)
def design(entrants: int, seats: int) -> Design:
    """Searches for an even design (meetings differ by at most one) with the fewest tables. It is seeded."""
    if entrants == seats * (seats - 1) + 1 and (pattern := _perfect_pattern(entrants, seats)):
        return Design(entrants, (pattern,), 0, (1, 1))

    rng = Random(entrants * 100 + seats)
    tries = max(1, EFFORT // entrants)
    shapes = [(entrants, 0), (entrants, seats)] if entrants % seats == 0 else [(entrants, 0)]

    # With a hub, everyone sits equally often only if each pair meets exactly once.
    if (entrants - seats) % (seats * (seats - 1)) == 0:
        shapes.append((entrants - 1, seats - 1))
    might_be_exact = entrants % (seats * (seats - 1)) in (1, seats) and entrants <= seats**2

    found: list[Design] = []
    for attempt in range(tries * PATIENCE):
        for ring, spokes in shapes:
            plan = _search(ring, spokes, seats, rng, head_start=1 + attempt % (seats - 1))
            if ring == entrants or plan.meetings == (1, 1):
                found.append(plan)
        found = [min(found, key=lambda plan: (max(plan.unevenness, 1), plan.tables, plan.unevenness))]
        enough = attempt + 1 >= tries and not might_be_exact
        if found[0].unevenness <= enough:
            break
    return found[0]


def _perfect_pattern(ring: int, seats: int, pattern: Table = (0, 1)) -> Table | None:
    """Tries every way to extend the pattern in which no distance occurs twice."""
    distances = [(one - other) % ring for one, other in permutations(pattern, 2)]
    if len(set(distances)) < len(distances):
        return None
    if len(pattern) == seats:
        return pattern
    longer = (_perfect_pattern(ring, seats, (*pattern, place)) for place in range(pattern[-1] + 1, ring))
    return next(filter(None, longer), None)


def _search(ring: int, spokes: int, seats: int, rng: Random, head_start: int) -> Design:
    """Adds patterns until every distance occurs, each seat where it repeats the fewest distances.

    The first `head_start` seats are placed by chance, since the cheapest start can be a dead end.
    """
    meetings = [0] * ring
    # The cost of each distance, stored twice so that a slice can start anywhere. The noise breaks ties.
    cost = numpy.array([1 + rng.random() / 8 for _ in range(ring)] * 2)
    cost[::ring] = numpy.inf
    if ring % 2 == 0:  # Those who stand opposite meet twice for one occurrence.
        cost[ring // 2 :: ring] *= 3

    def meet(distance: int) -> None:
        meetings[distance] += 1
        cost[distance] = cost[distance + ring] = cost[distance] * 4 ** meetings[distance]

    for distance in range(ring // spokes, ring, ring // spokes) if spokes else ():
        meet(distance)

    patterns: list[Table] = []
    start = [0, *rng.sample(range(1, ring), head_start - 1)]
    while 0 in meetings[1:]:
        pattern = [0]
        while len(pattern) < seats:
            costs = cost[:ring].copy()
            for place in pattern[1:]:
                costs += cost[ring - place : 2 * ring - place]
            for one, other in combinations(pattern, 2):  # Halfway between two, one distance occurs twice.
                for twice in (one + other, one + other + ring):
                    if twice % 2 == 0:
                        costs[twice // 2 % ring] += 4 * cost[twice // 2 - one]
            by_chance = not patterns and len(pattern) < head_start
            chosen = start[len(pattern)] if by_chance else int(costs.argmin())
            for place in pattern:
                meet((chosen - place) % ring)
                meet((place - chosen) % ring)
            pattern.append(chosen)
        patterns.append(tuple(pattern))
    return Design(ring, tuple(patterns), spokes, (min(meetings[1:]), max(meetings[1:])))
