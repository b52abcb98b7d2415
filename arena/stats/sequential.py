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

    >>> comparison = Comparison()
    >>> while comparison.verdict is Verdict.UNDECIDED:
    ...     comparison.add(0.75)
    >>> comparison.verdict.value, comparison.deals < 10
    ('better', True)
    """

    def __init__(self, margin: float = MARGIN) -> None:
        self.margin = margin
        self.deals = 0
        self._sum = self._sum_of_squares = 0.0
        self._log_stakes = numpy.zeros_like(_EFFECTS)

    def add(self, difference: float) -> None:
        if not -1 <= difference <= 1:
            raise ValueError(f"A difference in win share lies from -1 to 1, not at {difference}.")
        # Each bet is sized on earlier deals alone, and one imagined deal that keeps the first bets modest.
        edge = self._sum / (self.deals + 1) - _EFFECTS
        variance = (self.variance * self.deals + 0.25) / (self.deals + 1)
        bets = numpy.clip(edge / (variance + edge**2), -_BOLDEST / (1 - _EFFECTS), _BOLDEST / (1 + _EFFECTS))
        self._log_stakes += numpy.log1p(bets * (difference - _EFFECTS))
        self.deals += 1
        self._sum += difference
        self._sum_of_squares += difference**2

    @property
    def effect(self) -> float:
        return self._sum / (self.deals or 1)

    @property
    def variance(self) -> float:
        """The variance of one deal's difference."""
        return max(0.0, self._sum_of_squares / (self.deals or 1) - self.effect**2)

    @property
    def interval(self) -> tuple[float, float]:
        plausible = _EFFECTS[self._log_stakes < log(1 / RISK)]
        low, high = plausible.min(initial=self.effect), plausible.max(initial=self.effect)
        return max(-1.0, float(low) - _STEP / 2), min(1.0, float(high) + _STEP / 2)

    @property
    def verdict(self) -> Verdict:
        low, high = self.interval
        if low > 0:
            return Verdict.BETTER
        if high < 0:
            return Verdict.WORSE
        return Verdict.NO_DIFFERENCE if -self.margin <= low and high <= self.margin else Verdict.UNDECIDED
