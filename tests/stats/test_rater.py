from itertools import permutations
from math import isfinite
from random import Random

import pytest

from arena.stats.inference import trueskill
from arena.stats.rater import UNKNOWN, Rater, Skill, successor

RATER = Rater(beta=6, draw_probability=0.05)


def test_an_ordinary_result_is_rated_as_the_trueskill_package_rates_it():
    skills, ranks = [Skill(20, 3), UNKNOWN, Skill(31, 1), Skill(28, 5)], [2, 1, 4, 3]
    plain = trueskill.TrueSkill(beta=6, tau=0, draw_probability=0.05)
    expected = plain.rate([(trueskill.Rating(*skill),) for skill in skills], ranks)
    for ours, (theirs,) in zip(RATER.rate(skills, ranks), expected, strict=True):
        assert ours == pytest.approx(tuple(theirs), abs=1e-4)


def test_the_published_upset_among_eight_gives_the_published_ratings():
    skills = [Skill(10 + 5 * place, 8 - place) for place in range(8)]
    mus = [35.135, 32.585, 31.329, 30.984, 31.751, 34.051, 38.263, 44.118]
    after = Rater(beta=25 / 6, draw_probability=0.1).rate(skills, range(8))
    assert [skill.mu for skill in after] == pytest.approx(mus, abs=0.01)


def test_any_order_of_finish_among_ordinary_skills_agrees_with_the_package():
    rng = Random(1)
    for _ in range(200):
        seats, beta = rng.randint(2, 8), rng.uniform(2.5, 6)
        skills = [Skill(rng.uniform(-10, 60), rng.uniform(0.2, 25 / 3)) for _ in range(seats)]
        plain = trueskill.TrueSkill(beta=beta, tau=0, draw_probability=0.03)
        expected = plain.rate([(trueskill.Rating(*skill),) for skill in skills])
        for ours, (theirs,) in zip(Rater(beta, 0.03).rate(skills, range(seats)), expected, strict=True):
            assert ours == pytest.approx(tuple(theirs), abs=0.01)


@pytest.mark.parametrize("ranks", [[1, 1, 3, 4], [1, 2, 2, 2], [1, 1, 1, 1], [1, 1, 3, 3]])
def test_equal_bots_that_tie_stay_exactly_equal(ranks):
    after = RATER.rate([UNKNOWN] * 4, ranks)
    assert len(set(after)) == len(set(ranks))


def test_the_order_of_the_seats_changes_nothing():
    seats = [(Skill(20, 3), 1), (Skill(30, 2), 2), (UNKNOWN, 2), (Skill(24, 1), 2)]
    outcomes = set()
    for order in permutations(seats):
        skills, ranks = zip(*order, strict=True)
        outcomes.add(frozenset(zip(skills, RATER.rate(skills, ranks), strict=True)))
    assert len(outcomes) == 1


def test_neither_of_two_nearly_equal_bots_gains_from_its_place_in_a_tie():
    one, other, _ = RATER.rate([Skill(25, 5), Skill(25.0001, 5), UNKNOWN], [1, 1, 3])
    assert one == pytest.approx(other, abs=0.001)


def test_a_tie_in_a_game_said_to_have_none_still_shrinks_sigma():
    assert all(skill.sigma < UNKNOWN.sigma for skill in Rater(6, 0).rate([UNKNOWN] * 2, [1, 1]))


def test_an_upset_across_any_gap_moves_both_bots_the_right_way():
    winner, loser = RATER.rate([Skill(-1000, 2), Skill(1000, 2)], [1, 2])
    assert -1000 < winner.mu < -990
    assert 990 < loser.mu < 1000


def test_several_great_upsets_in_one_match_are_rated():
    skills = [Skill(-300, 0.01)] * 4 + [Skill(300, 0.01)] * 4
    after = Rater(0.1, 0.001).rate(skills, [1, 1, 1, 1, 5, 6, 7, 8])
    assert [new.mu > old.mu for old, new in zip(skills, after, strict=True)] == [True] * 4 + [False] * 4


def test_no_result_makes_the_rater_raise_or_sigma_grow():
    rng = Random(1)
    for _ in range(400):
        seats, spread = rng.randint(2, 7), rng.choice([1, 30, 300, 1e6])
        rater = Rater(rng.choice([0.1, 5, 25, 1000]), rng.choice([0, 0.05, 1]))
        skills = [Skill(rng.uniform(-spread, spread), rng.choice([0.001, 1, 25 / 3])) for _ in range(seats)]
        ranks = [rng.randint(1, rng.choice([2, 50])) for _ in range(seats)]
        if rng.random() < 0.3:  # The greatest possible upset.
            skills.sort()
            ranks.sort()
        for before, after in zip(skills, rater.rate(skills, ranks), strict=True):
            assert isfinite(after.mu)
            assert 0 < after.sigma <= before.sigma * (1 + 1e-12)


def test_a_match_of_double_weight_counts_about_as_two():
    skills, ranks = [Skill(24, 0.5), Skill(26, 0.5)], [1, 2]
    twice = RATER.rate(RATER.rate(skills, ranks), ranks)
    assert Rater(6, 0.05, match_weight=2).rate(skills, ranks)[0] == pytest.approx(twice[0], abs=0.001)


def test_a_bot_alone_learns_nothing():
    assert RATER.rate([UNKNOWN], [1]) == [UNKNOWN]


def test_a_successor_starts_at_the_same_mu_and_uncertain():
    assert successor(Skill(40, 0.5)) == pytest.approx((40, 4.2), abs=0.01)
    assert successor(UNKNOWN) == UNKNOWN
