from fractions import Fraction
from random import Random

from arena.stats.points import POINT, Finish, Tally, opposition, score_match, score_unplayed


def points(*finishes):
    return [Fraction(tally.points, POINT) for tally in score_match(finishes)]


def test_a_match_gives_half_a_point_each_on_average_and_one_win_at_any_table_size():
    rng = Random(1)
    for size in range(2, 8):
        for _ in range(50):
            tallies = score_match([Finish(rng.randint(1, 7)) for _ in range(size)])
            assert sum(tally.points for tally in tallies) == size * POINT // 2
            assert sum(tally.wins for tally in tallies) == POINT


def test_places_that_fillers_took_are_left_out():
    assert points(Finish(2), Finish(4)) == [1, 0]
    assert score_match([Finish(2), Finish(4)])[0].wins == POINT


def test_a_fault_scores_nothing_even_beside_another():
    assert points(Finish(1), Finish(2, faulted=True), Finish(2, faulted=True)) == [1, 0, 0]
    assert score_match([Finish(1, faulted=True)] * 2) == [Tally(matches=1, faults=1)] * 2


def test_a_forfeit_is_beaten_by_all_and_plays_no_match():
    assert points(Finish(1), None, Finish(3)) == [1, 0, Fraction(1, 2)]
    assert score_match([Finish(1), None])[1] == Tally()


def test_an_unplayed_match_gives_points_but_no_win_and_no_match():
    assert score_unplayed([True, True], matches=4) == [Tally(points=2 * POINT)] * 2


def test_tie_breaks_come_in_their_order():
    keys = [
        Tally(points=2).merit(0),
        Tally(points=1).merit(1),
        Tally(points=1, wins=1, faults=9).merit(0),
        Tally(points=1, faults=0).merit(0),
        Tally(points=1, faults=1, score=6, matches=2).merit(0),
        Tally(points=1, faults=1, score=8, matches=4).merit(0),
    ]
    assert sorted(set(keys)) == keys


def test_opposition_is_a_mean_so_a_bye_costs_none():
    totals = {1: Tally(points=6), 2: Tally(points=3), 3: Tally(points=0)}
    assert opposition([[1, 2], [3], [1, 3], [2]], totals) == {1: Fraction(3, 2), 2: 6, 3: 6}
