from concurrent.futures import ThreadPoolExecutor

import pytest

from arena.stats.fitting import fit
from arena.stats.rater import Skill
from tests.benchmarks import real_league
from tests.benchmarks.ratings import MATCHES, STEP, Curves, League, accuracy, botyard, run, targets


def test_accuracy_runs_from_the_true_order_to_its_reverse():
    league = League(1)
    assert accuracy(league.truth, league.truth) == 1
    assert accuracy([-skill for skill in league.truth], league.truth) == -1


def test_coverage_ignores_the_scale_and_catches_overconfidence():
    league = League(1)
    mus = [25 + 8 * skill + league.rng.gauss(0, 1) for skill in league.truth]
    assert league.coverage([Skill(mu, 1) for mu in mus]) >= 0.9
    assert league.coverage([Skill(mu, 0.2) for mu in mus]) < 0.5


def test_each_target_can_be_missed():
    def curves(slow_looks, final, coverage):
        rest = MATCHES // STEP - slow_looks
        return Curves([0.5] * slow_looks + [final] * rest, [coverage] * (MATCHES // STEP))

    plain = curves(99, 0.78, 0.98)
    assert list(targets(curves(59, 0.92, 0.95), plain).values()) == [True] * 3
    assert list(targets(curves(60, 0.89, 0.99), plain).values()) == [False] * 3


def test_the_real_matchmaker_and_rater_sort_a_league_with_honest_intervals():
    curves = run(botyard, seed=0, matches=1500)
    assert curves.accuracy[-1] > 0.72
    assert curves.coverage[-1] == pytest.approx(0.95, abs=0.08)


def test_careless_copies_of_a_real_bot_are_ranked_in_their_true_order():
    with ThreadPoolExecutor(1) as pool:
        deals = real_league.play_field(pool, "kyoto-protocol", [0, 0.2, 0.5, 1], matches=40, expert=False)
    skills = fit([record for deal in deals for record in deal]).skills
    assert sorted(skills, key=skills.get) == ["1", "0.5", "0.2", "0"]
