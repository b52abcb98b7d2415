"""TrueSkill for bots: skill never drifts, ties are symmetric, and no result can make it fail."""

from collections import defaultdict
from collections.abc import Sequence
from math import hypot
from statistics import fmean
from typing import NamedTuple

from arena.stats.inference import Model

MARGIN = 2
"""Sigmas on either side of mu that hold the true skill about 95% of the time."""

FEWEST_DRAWS, MOST_DRAWS = 0.001, 0.9
"""The draw probabilities that the rater accepts. At zero, a tie would inflate sigma."""

WIDEST_GAP = 30
"""The widest gap in skill allowed within one match, in standard deviations of a bot's performance.

The normal distribution underflows at about 38.
"""
SAFE_GAP = 8
"""A gap at which no result underflows. Release 0.1.0 narrowed every gap to this."""


class Skill(NamedTuple):
    """What is believed about a bot: a normal distribution."""

    mu: float
    sigma: float

    @property
    def low(self) -> float:
        """The skill that the bot has very likely reached. Leaderboards are ordered by it."""
        return self.mu - MARGIN * self.sigma

    @property
    def high(self) -> float:
        return self.mu + MARGIN * self.sigma


UNKNOWN = Skill(25, 25 / 3)
"""A bot about which nothing is known."""


def successor(predecessor: Skill) -> Skill:
    """Where a changed bot starts: at its predecessor's mu, but uncertain again."""
    return Skill(predecessor.mu, min(hypot(predecessor.sigma, UNKNOWN.sigma / 2), UNKNOWN.sigma))


class Rater:
    """Rates the matches of one game.

    `beta` is the standard deviation of luck in one match, and `draw_probability` the chance that two
    equal bots tie. `match_weight` is how many independent matches one match of a rotated deal is worth:
    more than one where the luck of a seat's cards cancels out over the rotation.

    >>> winner, loser = Rater(beta=6, draw_probability=0.02).rate([UNKNOWN, UNKNOWN], ranks=[1, 2])
    >>> round(winner.mu, 1), round(loser.mu, 1)
    (28.9, 21.1)
    """

    def __init__(
        self,
        beta: float,
        draw_probability: float,
        match_weight: float = 1,
        widest_gap: float = WIDEST_GAP,
        model: type[Model] = Model,
    ) -> None:
        self._beta = beta
        self._widest_gap = widest_gap
        self._weight = match_weight
        self._model = model(beta, min(max(draw_probability, FEWEST_DRAWS), MOST_DRAWS))

    def rate(self, skills: Sequence[Skill], ranks: Sequence[int]) -> list[Skill]:
        """The skills after one match. A lower rank is better; the order of the seats does not matter."""
        if len(skills) < 2:
            return list(skills)

        # TrueSkill compares only neighbours in the ranking, so the order of tied bots would matter.
        # Rate them in a fixed order and in reverse, and average the results of bots that are alike.
        seats = list(zip(ranks, skills, strict=True))
        orders = [sorted(seats)]
        if len(set(ranks)) < len(ranks):
            orders.append(sorted(seats, key=lambda seat: (-seat[0], seat[1]), reverse=True))
        outcomes = defaultdict(list)
        for order in orders:
            for seat, outcome in zip(order, self._rate_in_order(order), strict=True):
                outcomes[seat].append(outcome)
        return [_mean(outcomes[seat]) for seat in seats]

    def _rate_in_order(self, seats: Sequence[tuple[int, Skill]]) -> list[Skill]:
        try:
            return self._rate_within(self._widest_gap, seats)
        except FloatingPointError:  # Several great upsets in one match add up.
            return self._rate_within(SAFE_GAP, seats)

    def _rate_within(self, gap: float, seats: Sequence[tuple[int, Skill]]) -> list[Skill]:
        ranks, skills = zip(*seats, strict=True)
        near = self._drawn_together(skills, gap)
        after = self._model.update([(mu, skill.sigma) for mu, skill in zip(near, skills, strict=True)], ranks)
        return [
            self._weighed(skill, new_mu - mu, sigma)
            for skill, mu, (new_mu, sigma) in zip(skills, near, after, strict=True)
        ]

    def _weighed(self, before: Skill, shift: float, sigma: float) -> Skill:
        """TrueSkill's update, with the match's evidence multiplied by its weight."""
        precision = before.sigma**-2 + self._weight * max(sigma**-2 - before.sigma**-2, 0)
        return Skill(before.mu + self._weight * shift * sigma**-2 / precision, precision**-0.5)

    def _drawn_together(self, skills: Sequence[Skill], gap: float) -> list[float]:
        """The mus, counted from the lowest, and closer together if a gap would overflow the arithmetic."""
        lowest, highest = min(skills).mu, max(skills).mu
        widest = gap * hypot(self._beta, min(skill.sigma for skill in skills))
        scale = widest / max(highest - lowest, widest)
        return [(skill.mu - lowest) * scale for skill in skills]


def _mean(skills: Sequence[Skill]) -> Skill:
    return skills[0] if len(skills) == 1 else Skill(*map(fmean, zip(*skills, strict=True)))
