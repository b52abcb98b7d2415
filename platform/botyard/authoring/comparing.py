"""Feeds the deals of a comparison to the sequential test, in the terms of one metric."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.stats.sequential import MARGIN, Comparison, Verdict
from botyard.authoring.metrics import Metric
from botyard.authoring.pairs import Pairs
from engines import Json

PILOT_MATCHES = 10
"""Scores have no known bound. The widest gap between two seats in this many matches is used as one."""


class DealResult(NamedTuple):
    difference: float
    """NEW's mean value less OLD's."""
    matches: int
    widest_gap: float
    """The largest difference between the values of two seats in one match."""


def deal_result(pairs: Pairs, records: Sequence[Json], metric: Metric) -> DealResult:
    new, old = pairs.means(records, metric.values)
    gaps = (max(values) - min(values) for values in map(metric.values, records))
    return DealResult(new - old, len(records), max(gaps))


class MetricTest:
    """The test is valid only if its bound is fixed first, so deals that set the bound do not count in it."""

    def __init__(self, metric: Metric, players: int, margin: float | None) -> None:
        self._margin = margin
        self._pilot: list[DealResult] = []
        self.comparison = self._start(metric.bound(players)) if metric.bound else None
        """None until the bound is known."""

    def _start(self, bound: float) -> Comparison:
        return Comparison(MARGIN * bound if self._margin is None else self._margin, bound)

    def add(self, deal: DealResult) -> None:
        if self.comparison:
            bound = self.comparison.bound
            self.comparison.add(min(max(deal.difference, -bound), bound))
            return
        self._pilot.append(deal)
        if sum(deal.matches for deal in self._pilot) >= PILOT_MATCHES:
            self.comparison = self._start(max(1, *(deal.widest_gap for deal in self._pilot)))

    @property
    def verdict(self) -> Verdict:
        return self.comparison.verdict if self.comparison else Verdict.UNDECIDED
