"""Fits a game's beta, draw probability and match weight to real matches.

    python manage.py play GAME random greedy greedy expert --matches 200 --json > matches.jsonl
    python -m arena.stats.fitting < matches.jsonl

Every pair of seats in a match is one comparison under TrueSkill's own model: a performance is skill plus
normal luck, and two performances within a margin tie. The skills, in units of luck, are the most likely
ones; the margin is the one that predicts as many ties as there were. Beta is then the luck on the scale
where those skills spread as widely as the prior says that bots do.

A match's weight compares how far results stray from those skills match by match with how far they stray
over a whole deal, in which part of the luck has cancelled out.
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import permutations
from math import sqrt
from statistics import NormalDist, fmean, stdev
from typing import Any, NamedTuple

from arena.stats.rater import FEWEST_DRAWS, UNKNOWN

LUCK_BETWEEN_TWO = NormalDist(0, sqrt(2))
SWEEPS = 200
LIMIT = 8
"""No skill or margin is sought beyond this many standard deviations of luck."""

WEIGHTS = (0.5, 2.0)
"""The least and the most that a match may weigh."""

Records = Sequence[Mapping[str, Any]]
Pairs = Counter[tuple[str, str]]


class Fit(NamedTuple):
    beta: float
    draw_probability: float
    match_weight: float
    skills: dict[str, float]
    """By bot, in rating points."""


def fit(records: Records) -> Fit:
    """The fit to one game's records from `play`, between bots of a typical range of strength."""
    wins, ties = _comparisons(records)
    bots = sorted({bot for pair in wins + ties for bot in pair})
    if len(bots) < 2:
        raise ValueError("A fit needs matches in which at least two different bots finished without a fault.")

    # Half a win each way keeps the gap finite when one bot has won every time.
    met = [(a, b) for a, b in permutations(bots, 2) if wins[a, b] or wins[b, a] or ties[a, b]]
    skills = dict.fromkeys(bots, 0.0)
    points = {(a, b): wins[a, b] + ties[a, b] / 2 + 0.5 for a, b in met}
    for _ in range(SWEEPS):
        before = dict(skills)
        for bot in bots:
            rivals = [(skills[b], points[a, b], points[b, a]) for a, b in met if a == bot]
            skills[bot] = _root(partial(_slope, rivals), -LIMIT, LIMIT)
        centre = fmean(skills.values())
        skills = {bot: skill - centre for bot, skill in skills.items()}
        if all(abs(skills[bot] - before[bot]) < 1e-5 for bot in bots):
            break

    margin = _root(partial(_ties_unexplained, skills, wins, ties), 0, LIMIT)
    spread = stdev(skills.values())
    if spread < 0.01:
        raise ValueError("These bots are equally strong. A fit needs weak and strong ones.")
    beta = UNKNOWN.sigma / spread
    return Fit(
        beta,
        max(2 * LUCK_BETWEEN_TWO.cdf(margin) - 1, FEWEST_DRAWS),
        _match_weight(records, skills),
        {bot: UNKNOWN.mu + beta * skill for bot, skill in skills.items()},
    )


def _comparisons(records: Records) -> tuple[Pairs, Pairs]:
    """Wins by (winner, loser), and ties counted both ways. A fault says nothing about luck."""
    wins: Pairs = Counter()
    ties: Pairs = Counter()
    for record in records:
        for one, other in permutations((seat for seat in record["seats"] if not seat["fault"]), 2):
            if one["rank"] <= other["rank"]:
                (wins if one["rank"] < other["rank"] else ties)[one["bot"], other["bot"]] += 1
    return wins, ties


def _match_weight(records: Records, skills: dict[str, float]) -> float:
    surprises: defaultdict[tuple[str, int], list[float]] = defaultdict(list)
    for record in records:
        seats = [seat for seat in record["seats"] if not seat["fault"] and seat["bot"] in skills]
        for own in seats:
            # Sum the points against each seat, less those expected. Against its own seat, that is zero.
            surprise = sum(
                (own["rank"] < other["rank"])
                + (own["rank"] == other["rank"]) / 2
                - LUCK_BETWEEN_TWO.cdf(skills[own["bot"]] - skills[other["bot"]])
                for other in seats
            )
            surprises[record["seed"], own["entrant"]].append(surprise)
    by_match = sum(surprise**2 for deal in surprises.values() for surprise in deal)
    by_deal = sum(sum(deal) ** 2 for deal in surprises.values())
    return min(max(by_match / by_deal, WEIGHTS[0]), WEIGHTS[1]) if by_deal else WEIGHTS[1]


def _slope(rivals: list[tuple[float, float, float]], skill: float) -> float:
    """Gives the log-likelihood's slope at one bot's skill, from its rivals' skills and its results."""
    slope = 0.0
    for rival, won, lost in rivals:
        gap = min(max(skill - rival, -LIMIT), LIMIT)
        chance = LUCK_BETWEEN_TWO.cdf(gap)
        slope += LUCK_BETWEEN_TWO.pdf(gap) * (won / chance - lost / (1 - chance))
    return slope


def _ties_unexplained(skills: dict[str, float], wins: Pairs, ties: Pairs, margin: float) -> float:
    def chance(gap: float) -> float:
        return LUCK_BETWEEN_TWO.cdf(gap + margin) - LUCK_BETWEEN_TWO.cdf(gap - margin)

    expected = sum(
        (wins[a, b] + ties[a, b] / 2) * chance(skills[a] - skills[b]) for a, b in wins.keys() | ties.keys()
    )
    return ties.total() / 2 - expected


def _root(falling: Callable[[float], float], low: float, high: float) -> float:
    while high - low > 1e-7:
        middle = (low + high) / 2
        low, high = (middle, high) if falling(middle) > 0 else (low, middle)
    return low


def main() -> None:
    try:
        beta, draws, weight, skills = fit([json.loads(line) for line in sys.stdin if line.strip()])
    except (KeyError, TypeError, json.JSONDecodeError):
        sys.exit("Give one match record a line on standard input, as `play --json` prints them.")
    except ValueError as error:
        sys.exit(str(error))
    print(f"beta = {beta:.1f}\ndraw_probability = {draws:.3f}\nmatch_weight = {weight:.2f}")
    print("#", ", ".join(f"{bot} {skill:.1f}" for bot, skill in skills.items()))


if __name__ == "__main__":
    main()
