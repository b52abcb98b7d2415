from random import Random
from statistics import NormalDist

import pytest

from arena.stats.inference import Model, _cdf, _pdf, trueskill


@pytest.mark.parametrize("players", range(2, 8))
def test_any_result_gives_the_numbers_of_the_trueskill_package_but_for_rounding(players):
    rng = Random(players)
    for _ in range(40):
        beta, draws = rng.uniform(2, 30), rng.uniform(0.001, 0.9)
        skills = [(rng.uniform(10, 40), rng.uniform(0.2, 8.3)) for _ in range(players)]
        ranks = sorted(rng.choices(range(2 * players), k=players))
        backend = (_cdf, _pdf, NormalDist().inv_cdf)
        package = trueskill.TrueSkill(beta=beta, tau=0, draw_probability=draws, backend=backend)
        expected = package.rate([(trueskill.Rating(*skill),) for skill in skills], ranks)
        for after, (rating,) in zip(Model(beta, draws).update(skills, ranks), expected, strict=True):
            assert after == pytest.approx((rating.mu, rating.sigma), abs=1e-9)
