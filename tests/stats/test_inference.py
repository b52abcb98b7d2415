from random import Random

import pytest

from arena.stats.inference import Model, PackageModel


@pytest.mark.parametrize("players", range(2, 8))
def test_any_result_gives_the_numbers_of_the_trueskill_package_but_for_rounding(players):
    rng = Random(players)
    for _ in range(40):
        beta, draws = rng.uniform(2, 30), rng.uniform(0.001, 0.9)
        skills = [(rng.uniform(10, 40), rng.uniform(0.2, 8.3)) for _ in range(players)]
        ranks = sorted(rng.choices(range(2 * players), k=players))
        expected = PackageModel(beta, draws).update(skills, ranks)
        assert Model(beta, draws).update(skills, ranks) == [
            pytest.approx(each, abs=1e-9) for each in expected
        ]
