"""Every field from 2 to 256, at every table size that a game allows."""

from collections import Counter
from itertools import chain, combinations
from math import ceil
from random import Random

import numpy
import pytest

from arena.stats import knockout, round_robin, swiss
from engines import GAMES

FIELDS = range(2, 257)
every_table_size = pytest.mark.parametrize(
    "seats", sorted({seats for game in GAMES.values() for seats in game.players})
)


def meetings(tables, entrants):
    """How many tables each entrant sits at, and how many each pair shares."""
    tables = numpy.array(tables)
    shared = numpy.zeros(entrants**2, int)
    for one, other in combinations(tables.T, 2):
        assert (one < other).all(), "somebody has two seats"
        shared += numpy.bincount(one * entrants + other, minlength=entrants**2)
    pairs = shared.reshape(entrants, entrants)[numpy.triu_indices(entrants, 1)]
    return numpy.bincount(tables.ravel(), minlength=entrants), pairs


@every_table_size
def test_a_round_robin_seats_everyone_equally_often_and_meets_pairs_evenly(seats):
    uneven, long = [], []
    for entrants in FIELDS:
        rounds = round_robin.schedule(entrants, seats)
        tables = list(chain(*rounds))
        sittings, pairs = meetings(tables, entrants)

        assert len(tables) == round_robin.table_count(entrants, seats)
        assert len(tables[0]) == min(seats, entrants)
        assert all(len(set(chain(*round))) == len(round) * len(tables[0]) for round in rounds)
        assert sittings.min() == sittings.max()
        assert pairs.min() >= 1
        assert pairs.max() - pairs.min() <= (0 if seats == 2 else 2)
        if pairs.max() - pairs.min() == 2:
            uneven.append(entrants)
        if len(tables) > entrants and pairs.mean() > 2.5:
            long.append(entrants)
    # In these few fields no design was found that is both short and even.
    assert uneven == {6: [16], 7: [22, 44]}.get(seats, [])
    assert long == {6: [17], 7: [14, 23]}.get(seats, [])


@pytest.mark.parametrize(("entrants", "seats"), [(7, 3), (9, 3), (13, 4), (16, 4), (25, 5), (31, 6), (49, 7)])
def test_a_round_robin_meets_each_pair_exactly_once_in_the_classic_cases(entrants, seats):
    _, pairs = meetings(list(chain(*round_robin.schedule(entrants, seats))), entrants)
    assert set(pairs) == {1}


def test_a_round_robin_is_the_same_every_time():
    first = round_robin.schedule(37, 4)
    round_robin.design.cache_clear()
    assert round_robin.schedule(37, 4) == first


def play_swiss(entrants, seats, rounds):
    """Each round's standings and tables, with results by chance."""
    rng, points, earlier = Random(entrants), Counter(), []
    for _ in range(rounds):
        standings = sorted(range(entrants), key=lambda entrant: -points[entrant])
        tables = swiss.pair(standings, seats, earlier)
        yield standings, tables
        earlier += tables
        for table in tables:
            points.update(dict(zip(table, rng.sample(range(len(table)), len(table)), strict=True)))


@every_table_size
def test_a_swiss_seats_everyone_once_a_round_and_avoids_repeats(seats):
    for entrants in FIELDS:
        rounds = swiss.usual_rounds(entrants, seats) if entrants <= 40 or entrants % 32 == 0 else 3
        pairs, byes = Counter(), Counter()
        for _, tables in play_swiss(entrants, seats, rounds):
            sizes = [len(table) for table in tables]
            assert sorted(chain(*tables)) == list(range(entrants))
            assert len(tables) == ceil(entrants / seats)
            assert max(sizes) <= min(seats, min(sizes) + 1)
            assert sizes.count(1) == (seats == 2 and entrants % 2)
            byes.update(table[0] for table in tables if len(table) == 1)
            pairs.update(pair for table in tables for pair in combinations(sorted(table), 2))
        assert max(byes.values(), default=0) <= 1
        if entrants >= 2 * seats * (seats - 1) * max(rounds // 2, 1):
            assert max(pairs.values()) == 1, entrants


@every_table_size
def test_a_swiss_seats_neighbours_in_the_standings_together(seats):
    *_, (standings, tables) = play_swiss(256, seats, 4)
    spans = [standings.index(table[-1]) - standings.index(table[0]) for table in tables]
    assert sum(spans) / len(spans) < 3 * seats  # By chance it would be 85 or more.


def test_a_swiss_that_must_repeat_spreads_the_repeats():
    tables = [table for _, tables in play_swiss(8, 4, 7) for table in tables]
    _, pairs = meetings([sorted(table) for table in tables], 8)
    assert 2 <= pairs.min() <= pairs.max() <= 4


def test_a_bye_goes_to_the_lowest_entrant_that_has_had_none():
    assert swiss.pair([1, 2, 3, 4, 5], 2, [[1, 3], [2, 4], [5]])[-1] == [4]


@every_table_size
def test_a_knockout_ends_in_one_full_final_of_the_top_seeds_if_they_all_win(seats):
    for entrants in FIELDS:
        tables = knockout.first_round(range(entrants), seats)
        sizes = [len(table) for table in tables]
        assert sorted(chain(*tables)) == list(range(entrants))
        assert max(sizes) <= min(seats, min(sizes) + 1)
        assert [len(table) for table in sorted(tables)] == sorted(sizes), "top seeds get the short tables"

        rounds, played = 1, 1
        while len(tables) > 1:
            byes = knockout.byes([len(table) for table in tables], seats)
            following = knockout.next_round([sorted(table) for table in tables], seats, merit=int)
            for index, table in enumerate(tables):
                through = set(following[index // 2])
                assert through >= set(table if byes[index] else sorted(table)[: seats // 2])
            assert {len(table) for table in following} == {seats}
            tables, rounds, played = following, rounds + 1, played + byes.count(False)

        assert sorted(tables[0])[:2] == [0, 1]
        if seats % 2 == 0 and entrants & (entrants - 1) == 0 and seats != 6:
            assert sorted(tables[0]) == list(range(min(seats, entrants)))
        assert rounds == knockout.round_count(entrants, seats)
        assert played == knockout.table_count(entrants, seats)


def test_a_seat_that_a_withdrawal_leaves_goes_to_the_best_of_the_rest():
    assert knockout.next_round([[1], [2, 3, 6, 7]], 4, merit=int) == [[1, 2, 3, 6]]
    assert knockout.next_round([[], []], 4, merit=int) == [[]]
