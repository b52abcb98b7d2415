"""From skills to a leaderboard: its order, the ranks that each bot might truly hold, and close calls."""

from collections.abc import Sequence
from math import hypot, log, sqrt

import numpy

from arena.stats.rater import MARGIN, Skill
from arena.stats.sequential import RISK


def too_close_to_call(one: Skill, other: Skill) -> bool:
    """Whether luck alone could explain the gap between the two."""
    return abs(one.mu - other.mu) <= MARGIN * hypot(one.sigma, other.sigma)


def rank_ranges(skills: Sequence[Skill], field: Sequence[Skill]) -> list[tuple[int, int]]:
    """The best and worst plausible rank of each of `skills` within `field`, which includes them.

    A bot ranks behind those clearly better and ahead of those clearly worse; it could be anywhere among
    the rest. Its place in the order of `Skill.low` always lies in that range.

    >>> field = [Skill(40, 1), Skill(30, 1), Skill(29, 1)]
    >>> rank_ranges(field, field)
    [(1, 1), (2, 3), (2, 3)]
    """
    mus = numpy.array([skill.mu for skill in field])
    variances = numpy.array([skill.sigma**2 for skill in field])
    ranges = []
    for mu, sigma in skills:
        leads = (mus - mu) / numpy.sqrt(variances + sigma**2)
        better, worse = numpy.count_nonzero(leads > MARGIN), numpy.count_nonzero(leads < -MARGIN)
        ranges.append((1 + int(better), len(field) - int(worse)))
    return ranges


def for_repeated_looks(skill: Skill, matches: int) -> Skill:
    """Widens sigma for standings that are read again and again, where chance would in time pass two sigmas.

    The margin grows slowly with the matches, from about three sigmas. It is Robbins's normal mixture
    boundary, which a random walk ever crosses with a chance of at most 5%.
    """
    spans = max(matches, 1) / 30  # This makes the margin narrowest at about 250 matches.
    sigmas = sqrt((1 + 1 / spans) * (2 * log(1 / RISK) + log(1 + spans)))
    return Skill(skill.mu, skill.sigma * sigmas / MARGIN)
