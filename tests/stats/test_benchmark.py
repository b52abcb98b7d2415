import pytest

from arena.stats.rater import Skill
from tests.benchmarks.ratings import MATCHES, STEP, Curves, League, botyard, run, targets


def test_accuracy_runs_from_the_true_order_to_its_reverse():
    league = League(1)
    assert league.accuracy(league.truth) == 1
    assert league.accuracy([-skill for skill in league.truth]) == -1


def test_coverage_ignores_the_scale_and_catches_overconfidence():
    league = League(1)
    mus = [25 + 8 * skill + league.rng.gauss(0, 1) for skill in league.truth]
    assert league.coverage([Skill(mu, 1) for mu in mus]) >= 0.9
    assert league.coverage([Skill(mu, 0.2) for mu in mus]) < 0.5


def test_each_target_can_be_missed():
    def curves(slow_looks, accuracy, coverage):
        rest = MATCHES // STEP - slow_looks
        return Curves([0.5] * slow_looks + [accuracy] * rest, [coverage] * (MATCHES // STEP))

    plain = curves(99, 0.78, 0.98)
    assert list(targets(curves(59, 0.92, 0.95), plain).values()) == [True] * 3
    assert list(targets(curves(60, 0.89, 0.99), plain).values()) == [False] * 3


def test_the_real_matchmaker_and_rater_sort_a_league_with_honest_intervals():
    curves = run(botyard, seed=0, matches=1500)
    assert curves.accuracy[-1] > 0.72
    assert curves.coverage[-1] == pytest.approx(0.95, abs=0.08)
