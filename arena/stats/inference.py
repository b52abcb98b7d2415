"""TrueSkill's update for a match with one bot on each side.

The `trueskill` package builds a graph of objects for each match, which was the scheduler's greatest cost.
Without teams that graph is a chain, in which each bot is compared with the next in the ranking. This passes
the same messages in the same order, using plain numbers, and so agrees with the package but for rounding.
"""

import warnings
from collections.abc import Sequence
from math import erfc, exp, pi, sqrt
from statistics import NormalDist

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "invalid escape sequence")  # In a docstring, when first compiled.
    import trueskill as trueskill

MOST_SWEEPS = 10

Gaussian = tuple[float, float]
"""A normal distribution, as its precision and its precision times its mean. Adding two combines them."""
NO_EVIDENCE: Gaussian = (0, 0)


class Model:
    """`beta` is the standard deviation of a performance around the bot's skill."""

    def __init__(self, beta: float, draw_probability: float) -> None:
        self._luck = beta**2
        package = self._package = trueskill.TrueSkill(
            beta=beta, tau=0, draw_probability=draw_probability, backend=(_cdf, _pdf, NormalDist().inv_cdf)
        )
        self._draw_margin = trueskill.calc_draw_margin(draw_probability, 2, package)
        self._win, self._tie = (package.v_win, package.w_win), (package.v_draw, package.w_draw)

    def update(
        self, skills: Sequence[tuple[float, float]], ranks: Sequence[int]
    ) -> list[tuple[float, float]]:
        """Each mu and sigma after a match, in order of rank. A great upset raises FloatingPointError."""
        performances = [(1 / (sigma**2 + self._luck), mu / (sigma**2 + self._luck)) for mu, sigma in skills]
        last = len(skills) - 2  # Comparison number n is of bots n and n + 1.
        # This is what the comparisons say of each bot's performance, and of each gap between neighbours.
        from_above, from_below = [NO_EVIDENCE] * len(skills), [NO_EVIDENCE] * len(skills)
        gaps = [NO_EVIDENCE] * (last + 1)

        def upper(n: int) -> Gaussian:
            return _combined(performances[n], from_above[n])

        def lower(n: int) -> Gaussian:
            return _combined(performances[n + 1], from_below[n + 1])

        # Sweep down the ranking and back up it, until the gaps stop changing.
        sweep = [(n, True) for n in range(last)] + [(n, False) for n in range(last, 0, -1)] or [(0, True)]
        for _ in range(MOST_SWEEPS):
            change = 0.0
            for n, downwards in sweep:
                above, below, before = upper(n), lower(n), gaps[n]
                gap = gaps[n] = self._evidence(_shifted(above, below, -1), tied=ranks[n] == ranks[n + 1])
                change = max(change, sqrt(abs(gap[0] - before[0])), abs(gap[1] - before[1]))
                if downwards:
                    from_above[n + 1] = _shifted(above, gap, -1)
                else:
                    from_below[n] = _shifted(below, gap, +1)
            if change <= trueskill.DELTA:
                break
        from_below[0] = _shifted(lower(0), gaps[0], +1)
        from_above[last + 1] = _shifted(upper(last), gaps[last], -1)
        return list(map(self._skill_after, skills, map(_combined, from_above, from_below)))

    def _evidence(self, expected: Gaussian, tied: bool) -> Gaussian:
        """What a win or a tie says of the gap between two performances, beyond what was expected."""
        precision, scaled_mean = expected
        root = sqrt(precision)
        mean_shift, variance_cut = self._tie if tied else self._win
        gap, margin = scaled_mean / root, self._draw_margin * root
        shift, kept = mean_shift(gap, margin), 1 - variance_cut(gap, margin)
        return precision / kept - precision, (scaled_mean + root * shift) / kept - scaled_mean

    def _skill_after(self, skill: tuple[float, float], performance: Gaussian) -> tuple[float, float]:
        mu, sigma = skill
        weight = 1 / (1 + self._luck * performance[0])
        precision = sigma**-2 + weight * performance[0]
        return (mu * sigma**-2 + weight * performance[1]) / precision, precision**-0.5


class PackageModel(Model):
    """Leaves the update to the package, as release 0.1.0 did, and so gives its numbers to the last bit.

    Even rounding matters there, since it can change the order in which tied bots are compared.
    """

    def update(
        self, skills: Sequence[tuple[float, float]], ranks: Sequence[int]
    ) -> list[tuple[float, float]]:
        teams = [(trueskill.Rating(*skill),) for skill in skills]
        return [(after.mu, after.sigma) for (after,) in self._package.rate(teams, ranks)]


def _combined(one: Gaussian, other: Gaussian) -> Gaussian:
    return one[0] + other[0], one[1] + other[1]


def _shifted(one: Gaussian, other: Gaussian, sign: int) -> Gaussian:
    """The distribution of `one + sign * other`."""
    total = one[0] + other[0]
    return one[0] * other[0] / total, (one[1] * other[0] + sign * other[1] * one[0]) / total


# The package's own normal distribution is an approximation, too coarse in the tails for a great upset.
def _cdf(x: float) -> float:
    return erfc(-x / sqrt(2)) / 2


def _pdf(x: float) -> float:
    return exp(-x * x / 2) / sqrt(2 * pi)
