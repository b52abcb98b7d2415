"""Skills from any number that a match gives each seat, such as its score. TrueSkill takes only ranks."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy

from arena.stats.rater import Skill

_PRIOR_WEIGHT = 1e-4
"""The prior counts as this many deals. It keeps the fit solvable even if no deals connect some bots."""


class PlayedDeal(NamedTuple):
    lineup: Sequence[int]
    """The bot in each seat, as a number from 0. A bot may sit more than once."""
    values: Sequence[Sequence[float]]
    """For each match, the value that each member of the line-up got."""


def fit_skills(deals: Sequence[PlayedDeal], bots: int) -> list[Skill]:
    """Each bot's lead over the mean of the bots, in the values' own unit, with its standard error.

    A whole deal is one observation, so the luck that cancels over its rotations does not count as noise.

    >>> deals = [PlayedDeal([0, 1], [[5, 1]]), PlayedDeal([1, 2], [[9, 7]])]
    >>> [round(skill.mu, 1) for skill in fit_skills(deals, 3)]
    [3.3, -0.7, -2.7]
    """
    seats, totals = numpy.zeros((len(deals), bots)), numpy.zeros((len(deals), bots))
    match_variance = 0.0
    for row, (lineup, values) in enumerate(deals):
        leads = numpy.array(values, dtype=float)
        leads -= leads.mean(axis=1, keepdims=True)
        numpy.add.at(seats[row], list(lineup), 1)
        numpy.add.at(totals[row], list(lineup), leads.mean(axis=0))
        match_variance += float((leads**2).mean()) / len(deals)

    # The model: a seat's lead over its line-up's mean is its bot's skill less the line-up's mean skill.
    shares = seats / seats.sum(axis=1, keepdims=True)
    information = numpy.diag(seats.sum(axis=0)) - seats.T @ shares
    inverse = numpy.linalg.inv(information + _PRIOR_WEIGHT * numpy.eye(bots))
    played = seats.any(axis=0)
    count = max(int(played.sum()), 2)
    centred = inverse - inverse[played].sum(axis=0) / count
    skills = centred @ totals.sum(axis=0)
    misses = totals - seats * (skills - (shares @ skills)[:, None])

    # Two estimates of the error, of which the larger counts. The first assumes that all bots are equally
    # steady, and adds two imagined deals in which no luck cancels. The second assumes nothing, but needs many
    # deals before it can be trusted.
    freedom = max(int(numpy.count_nonzero(seats)) - len(deals) - (count - 1), 0)
    noise = ((misses**2 / numpy.maximum(seats, 1)).sum() + 2 * (match_variance or 1)) / (freedom + 1)
    pooled = noise * (centred.diagonal() - centred[:, played].sum(axis=1) / count)
    observed = ((misses @ centred.T) ** 2).sum(axis=0)

    # Leads over one mean are not independent. With this factor, a gap's error is hypot(sigma, sigma).
    sigmas = numpy.sqrt(numpy.maximum(pooled, observed) * count / (count - 1))
    return [Skill(float(mu), float(sigma)) for mu, sigma in zip(skills, sigmas, strict=True)]
