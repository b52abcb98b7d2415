"""Is one bot better than another? A test that may be looked at after every deal.

It is a confidence sequence by betting (Waudby-Smith and Ramdas, "Estimating means of bounded random variables
by betting"). For each candidate effect it tracks a stake, which grows when the results contradict that
effect. For the true effect, the chance that the stake ever grows twentyfold is at most 5%, whatever the
distribution and however often we look. The interval holds the effects whose stake has not grown so far.
"""

from enum import StrEnum
from math import log

import numpy

RISK = 0.05
MARGIN = 0.05
"""By default, a difference in win share smaller than this counts as none."""

_STEP = 0.002
_EFFECTS = numpy.arange(-499, 500) * _STEP
_BOLDEST = 0.9  # The share of the stake that one deal may cost.


class Verdict(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    NO_DIFFERENCE = "no_difference"
    UNDECIDED = "undecided"


class Comparison:
    """Takes one difference in win share for each deal, from -1 to 1.

    For another measure, give the `bound` that its differences lie within, either side of 0.

    >>> comparison = Comparison()
    >>> while comparison.verdict is Verdict.UNDECIDED:
    ...     comparison.add(0.75)
    >>> comparison.verdict.value, comparison.deals < 10
    ('better', True)
    """

    def __init__(self, margin: float = MARGIN, bound: float = 1) -> None:
        self.margin, self.bound = margin, bound
        self.deals = 0
        self._sum = self._sum_of_squares = 0.0
        self._log_stakes = numpy.zeros_like(_EFFECTS)

    def add(self, difference: float) -> None:
        if not abs(difference) <= self.bound:
            raise ValueError(
                f"A difference lies from {-self.bound:g} to {self.bound:g}, not at {difference}."
            )
        difference /= self.bound  # The sums and the candidate effects are in units of the bound.
        # Each bet is sized on earlier deals alone, and one imagined deal that keeps the first bets modest.
        edge = self._sum / (self.deals + 1) - _EFFECTS
        variance = (self.variance / self.bound**2 * self.deals + 0.25) / (self.deals + 1)
        bets = numpy.clip(edge / (variance + edge**2), -_BOLDEST / (1 - _EFFECTS), _BOLDEST / (1 + _EFFECTS))
        self._log_stakes += numpy.log1p(bets * (difference - _EFFECTS))
        self.deals += 1
        self._sum += difference
        self._sum_of_squares += difference**2

    @property
    def effect(self) -> float:
        return self.bound * self._sum / (self.deals or 1)

    @property
    def variance(self) -> float:
        """The variance of one deal's difference."""
        return max(0.0, self.bound**2 * self._sum_of_squares / (self.deals or 1) - self.effect**2)

    @property
    def interval(self) -> tuple[float, float]:
        plausible = self.bound * _EFFECTS[self._log_stakes < log(1 / RISK)]
        low, high = plausible.min(initial=self.effect), plausible.max(initial=self.effect)
        half_step = self.bound * _STEP / 2
        return max(-self.bound, float(low) - half_step), min(self.bound, float(high) + half_step)

    @property
    def deals_expected(self) -> int:
        """A rough guess at the deals that a verdict takes in all, if the results go on as they have."""
        # The interval must shrink to leave out 0, or to fit within the margin, whichever is nearer.
        room = max(abs(self.effect), self.margin - abs(self.effect))
        return max(self.deals + 1, round(10 * self.variance / room**2 + 3.5 * self.bound / room))

    @property
    def verdict(self) -> Verdict:
        low, high = self.interval
        if low > 0:
            return Verdict.BETTER
        if high < 0:
            return Verdict.WORSE
        return Verdict.NO_DIFFERENCE if -self.margin <= low and high <= self.margin else Verdict.UNDECIDED
