"""The geometry of the site's charts, in percent of the width and height. Templates draw it as SVG."""

from collections.abc import Iterable, Sequence
from math import ceil, floor
from typing import NamedTuple

from arena.ladders.history import curve
from arena.ladders.models import Rating
from arena.stats.rater import Skill


class Scale(NamedTuple):
    low: float
    high: float

    @classmethod
    def around(cls, skills: Iterable[Skill]) -> "Scale":
        ends = [end for skill in skills for end in (skill.low, skill.high)]
        return cls(min(ends, default=0), max(ends, default=1))

    def percent(self, value: float) -> float:
        return round(100 * (value - self.low) / (self.high - self.low or 1), 2)

    def ticks(self, most: int = 5) -> list[int]:
        """
        >>> Scale(8.3, 41.7).ticks()
        [10, 20, 30, 40]
        """
        steps = (digit * 10**power for power in range(12) for digit in (1, 2, 5))
        step = next(step for step in steps if (self.high - self.low) / step <= most)
        return [step * n for n in range(ceil(self.low / step), floor(self.high / step) + 1)]


def trend_line(values: Sequence[float], least_span: float = 6) -> str:
    """Gives a polyline's points. The axis spans at least `least_span`, so that small changes look small.

    >>> trend_line([20, 23, 26])
    '0,100 50,50 100,0'
    """
    if len(values) < 2:
        return ""
    middle, reach = (max(values) + min(values)) / 2, max(max(values) - min(values), least_span) / 2
    across, down = Scale(0, len(values) - 1), Scale(middle + reach, middle - reach)
    return _points((across.percent(at), down.percent(value)) for at, value in enumerate(values))


class Stretch(NamedTuple):
    """One submission's part of a rating chart."""

    version: int
    start: float
    labelled: bool
    line: str
    band: str


class RatingChart(NamedTuple):
    stretches: list[Stretch]
    levels: list[tuple[int, float]]
    counts: list[tuple[int, float]]


def rating_chart(ratings: Sequence[Rating]) -> RatingChart | None:
    """Skill and its uncertainty over matches, one submission after another. None if none has played."""
    curves = [(rating, curve(rating)) for rating in ratings if rating.matches > 1]
    if not curves:
        return None
    across = Scale(0, sum(rating.matches for rating, _ in curves))
    skills = Scale.around(point.skill for _, points in curves for point in points)
    down = Scale(skills.high, skills.low)
    stretches, before = [], 0
    for rating, points in curves:
        placed = [(across.percent(before + point.matches), point.skill) for point in points]
        top = [(x, down.percent(skill.high)) for x, skill in placed]
        bottom = [(x, down.percent(skill.low)) for x, skill in reversed(placed)]
        line = _points((x, down.percent(skill.mu)) for x, skill in placed)
        roomy = across.percent(rating.matches) > 8
        stretches.append(
            Stretch(rating.submission.version, across.percent(before), roomy, line, _points(top + bottom))
        )
        before += rating.matches
    return RatingChart(
        stretches,
        [(tick, down.percent(tick)) for tick in skills.ticks()],
        [(tick, across.percent(tick)) for tick in across.ticks()],
    )


def _points(points: Iterable[tuple[float, float]]) -> str:
    return " ".join(f"{x + 0:g},{y + 0:g}" for x, y in points)
