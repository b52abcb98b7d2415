from itertools import pairwise
from random import Random

from arena.stats.ranking import rank_ranges, too_close_to_call
from arena.stats.rater import UNKNOWN, Skill


def test_a_gap_is_judged_by_the_uncertainty_of_both_bots():
    assert too_close_to_call(Skill(30, 1), Skill(27.3, 1))
    assert not too_close_to_call(Skill(30, 1), Skill(27, 1))
    assert too_close_to_call(Skill(30, 0.1), UNKNOWN)


def test_a_newcomer_could_be_anywhere_and_widens_the_range_of_the_others_by_one():
    field = [Skill(35, 0.5), Skill(25, 0.5), Skill(15, 0.5), UNKNOWN]
    assert rank_ranges(field, field) == [(1, 2), (2, 3), (3, 4), (1, 4)]


def test_a_page_of_the_field_gets_the_ranges_it_has_in_the_whole():
    field = [Skill(mu, 1) for mu in range(50, 0, -1)]
    assert rank_ranges(field[20:25], field) == rank_ranges(field, field)[20:25]


def test_ranges_hold_the_shown_rank_and_agree_with_close_calls():
    rng = Random(2)
    for _ in range(50):
        field = [Skill(rng.gauss(25, 8), rng.choice([0.3, 1, 8])) for _ in range(30)]
        field.sort(key=lambda skill: -skill.low)
        ranges = rank_ranges(field, field)
        for rank, (best, worst) in enumerate(ranges, 1):
            assert best <= rank <= worst
        for rank, (above, below) in enumerate(pairwise(field), 1):
            if too_close_to_call(above, below):
                assert ranges[rank - 1][1] > rank
                assert ranges[rank][0] <= rank
