from collections import Counter
from itertools import islice
from random import Random

import pytest

from arena.stats.matchmaker import Contestant, Rest, finals_lineups, ladder_lineups, rated_seats
from arena.stats.rater import UNKNOWN, Skill

REST = Rest(sigma=0.5, matches=400, house_matches=40)
NEVER = Rest(sigma=0, matches=10**9, house_matches=10**9)
ORDINARY, SETTLED = Skill(25, 1), Skill(25, 0.4)
HOUSE = [Contestant(-number, None, SETTLED, 1000) for number in (1, 2, 3)]


def regulars(count, skill=ORDINARY):
    return [Contestant(number, number, skill, 100) for number in range(count)]


def appearances(field, rest=NEVER, deals=1500):
    """How often each bot is in the next deal, with the field standing still."""
    rng = Random(3)
    return Counter(bot for _ in range(deals) for bot in next(ladder_lineups(field, 4, rest, rng)))


def test_a_table_is_full_and_never_seats_two_bots_of_one_owner():
    rng = Random(1)
    for _ in range(200):
        seats = rng.randint(2, 7)
        own = [Contestant(number, rng.randrange(5), UNKNOWN, 0) for number in range(rng.randint(1, 12))]
        for lineup in islice(ladder_lineups(own + HOUSE[: rng.randint(1, 3)], seats, REST, rng), 5):
            owners = [own[bot].owner for bot in lineup if bot >= 0]
            assert len(lineup) == seats
            assert 0 < len(owners) == len(set(owners))


def test_a_house_bot_sits_twice_only_when_nobody_else_can_sit():
    field = [Contestant(0, 0, UNKNOWN, 0), *HOUSE]
    assert {len(set(lineup)) for lineup in ladder_lineups(field, 4, REST, Random(1))} == {4}
    assert {len(set(lineup)) for lineup in ladder_lineups(field, 6, REST, Random(1))} == {4}


def test_without_house_bots_too_few_owners_get_no_table():
    assert list(ladder_lineups(regulars(3), 4, REST, Random(1))) == []
    assert list(finals_lineups(regulars(3), 4, 400, Random(1))) == []
    assert list(ladder_lineups([], 4, REST, Random(1))) == []


def test_every_bot_that_has_never_played_is_seated_at_once():
    field = regulars(50) + [Contestant(number, number, UNKNOWN, 0, seconds=9) for number in (50, 51)]
    first, second = islice(ladder_lineups(field, 4, REST, Random(1)), 2)
    assert {50, 51} <= {*first, *second}


def test_newcomers_play_most_and_contenders_more_than_the_rest():
    leaders = [Contestant(number, number, Skill(40, 1), 100) for number in (30, 31, 32)]
    seen = appearances([*regulars(30), *leaders, Contestant(33, 33, UNKNOWN, 4)])
    ordinary = sum(seen[bot] for bot in range(30)) / 30
    assert seen[33] > 4 * ordinary
    assert 1.2 * ordinary < sum(seen[bot.id] for bot in leaders) / 3 < 2 * ordinary


def test_an_owner_with_many_bots_gets_no_more_seats_than_an_owner_with_one():
    seen = appearances(regulars(12) + [Contestant(100 + n, 99, ORDINARY, 100) for n in range(10)])
    assert sum(seen[100 + n] for n in range(10)) == pytest.approx(seen[0], rel=0.2)


def test_a_slow_bot_gets_about_the_same_time_and_so_fewer_seats():
    field = [bot._replace(seconds=0.05) for bot in regulars(20)]
    seen = appearances([*field, Contestant(20, 20, ORDINARY, 100, seconds=0.45)])
    assert seen[20] * 0.5 == pytest.approx(seen[0] * 0.1, rel=0.35)


def test_a_hopeless_bot_whose_sigma_stays_high_gets_no_extra_seats():
    seen = appearances([*regulars(12), Contestant(12, 12, Skill(-10, 4), 100)])
    assert seen[12] <= seen[0]


def test_a_ladder_rests_once_each_bot_has_reached_the_sigma_or_the_matches():
    field = [
        Contestant(0, 0, SETTLED, 12),
        Contestant(1, 1, UNKNOWN, 400),
        Contestant(2, None, UNKNOWN, 40),
    ]
    assert list(ladder_lineups(field, 4, REST, Random(1))) == []


def test_settled_bots_serve_a_newcomer_until_it_too_is_settled():
    field = [*regulars(8, SETTLED), Contestant(8, 8, UNKNOWN, 0)]
    lineups = list(ladder_lineups(field, 4, REST, Random(1)))
    assert len(lineups) == 100
    assert all(8 in lineup for lineup in lineups)
    assert {bot for lineup in lineups for bot in lineup} == set(range(9))
    assert {lineup.index(8) for lineup in lineups} == {0, 1, 2, 3}


@pytest.mark.parametrize("entrants", [4, 5, 11, 120])
def test_finals_give_everyone_the_same_matches_to_within_a_deal(entrants):
    field = [Contestant(number, number, UNKNOWN, 0, seconds=number) for number in range(entrants)]
    deals = Counter(bot for lineup in finals_lineups(field, 4, 40, Random(1)) for bot in lineup)
    assert len(deals) == entrants
    assert set(deals.values()) <= {10, 11}
    assert deals.total() < entrants * 10 + 4


def test_the_rated_copy_of_a_house_bot_visits_every_seat():
    lineup, visited = ["random", "mine", "random", "random"], []
    for first in range(4):
        entrants = [(seat - first) % 4 for seat in range(4)]
        seated = [lineup[entrant] for entrant in entrants]
        rated = rated_seats(seated, entrants)
        assert sorted(seated[seat] for seat in rated) == ["mine", "random"]
        visited += [seat for seat in rated if seated[seat] == "random"]
    assert sorted(visited) == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("gap", "matches", "plays_on"), [(1, 40, True), (1, 396, True), (1, 400, False), (3, 40, False)]
)
def test_house_bots_play_on_until_they_are_told_apart_within_a_bound(gap, matches, plays_on):
    house = [Contestant(-at, None, Skill(mu, 1), matches) for at, mu in enumerate([5, 25, 25 + gap], 1)]
    lineups = list(ladder_lineups(house, 4, REST, Random(1)))
    assert len(lineups) == ((400 - matches) // 4 if plays_on else 0)
    assert not list(ladder_lineups(house, 4, REST._replace(house_matches=0), Random(1)))
