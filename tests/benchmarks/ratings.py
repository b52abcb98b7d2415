"""The ladder benchmark: our matchmaker and rater beside plain TrueSkill, on a league whose truth is known.

    python -m tests.benchmarks.ratings [--seeds 10] [--jobs 2]

It exits with status 1 if a target is missed.
"""

import argparse
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import combinations, islice
from random import Random
from statistics import fmean, pstdev
from typing import NamedTuple

import trueskill

from arena.stats.fitting import fit
from arena.stats.matchmaker import Contestant, Rest, ladder_lineups
from arena.stats.rater import UNKNOWN, Rater, Skill

BOTS = 40
LUCK = 3.1
"""The standard deviation of luck, where that of skill is 1. As in the real games, rotation cancels none."""
SEAT_EFFECTS = tuple(LUCK * effect for effect in (0.15, 0.05, -0.05, -0.15))
SEATS = len(SEAT_EFFECTS)

MATCHES = 10_000
STEP = 20
"""Matches between two looks at the leaderboard, and between two calls of the matchmaker."""
FITTING_MATCHES = 4_000
GOOD_ACCURACY = 0.77


def accuracy(merits: Sequence[float], truth: Sequence[float]) -> float:
    """Kendall's tau between an order and the true one."""
    pairs = combinations(zip(merits, truth, strict=True), 2)
    products = [(a - b) * (true_a - true_b) for (a, true_a), (b, true_b) in pairs]
    return fmean((product > 0) - (product < 0) for product in products)


class League:
    """Bots of known skill. A performance is skill, plus the seat's effect, plus luck."""

    def __init__(self, seed: int) -> None:
        self.rng = Random(seed)
        self.truth = [self.rng.gauss() for _ in range(BOTS)]

    def play(self, seated: Sequence[int]) -> list[int]:
        """Ranks by seat."""
        performances = [
            self.truth[bot] + effect + self.rng.gauss(0, LUCK)
            for bot, effect in zip(seated, SEAT_EFFECTS, strict=True)
        ]
        return [1 + sum(other > own for other in performances) for own in performances]

    def rotation(self, lineup: list[int]) -> Iterator[tuple[list[int], list[int]]]:
        """One deal, played once from each seat: who sat where, and their ranks."""
        for turn in range(SEATS):
            seated = lineup[turn:] + lineup[:turn]
            yield seated, self.play(seated)

    def random_match(self) -> tuple[list[int], list[int]]:
        """Who sat where, and their ranks."""
        seated = self.rng.sample(range(BOTS), SEATS)
        return seated, self.play(seated)

    def coverage(self, skills: Sequence[Skill]) -> float:
        """The share of intervals that hold the truth, after centring both and matching their scales."""
        mus = [skill.mu for skill in skills]
        scale = pstdev(mus) / pstdev(self.truth)
        shift = fmean(mus) - scale * fmean(self.truth)
        return fmean(
            skill.low <= true * scale + shift <= skill.high
            for skill, true in zip(skills, self.truth, strict=True)
        )


Method = Callable[[League], Iterator[tuple[list[float], list[Skill]]]]
"""Plays for ever. After each STEP matches it gives what its leaderboard is ordered by, and the skills."""


def botyard(league: League) -> Iterator[tuple[list[float], list[Skill]]]:
    rater = fitted_rater(League(league.rng.getrandbits(64)))
    skills, matches = [UNKNOWN] * BOTS, [0] * BOTS
    never = Rest(sigma=0, matches=sys.maxsize, house_matches=sys.maxsize)
    while True:
        field = [Contestant(bot, bot, skills[bot], matches[bot]) for bot in range(BOTS)]
        for lineup in islice(ladder_lineups(field, SEATS, never, league.rng), STEP // SEATS):
            for seated, ranks in league.rotation(lineup):
                rated = rater.rate([skills[bot] for bot in seated], ranks)
                for bot, skill in zip(seated, rated, strict=True):
                    skills[bot] = skill
                    matches[bot] += 1
        yield [skill.low for skill in skills], skills


def fitted_rater(league: League) -> Rater:
    """Fitted as a real game's is: from the matches of other bots, knowing nothing of the truth."""
    records = []
    for deal in range(FITTING_MATCHES // SEATS):
        for seated, ranks in league.rotation(league.rng.sample(range(BOTS), SEATS)):
            seats = [
                {"bot": str(bot), "entrant": bot, "rank": rank, "fault": None}
                for bot, rank in zip(seated, ranks, strict=True)
            ]
            records.append({"seed": deal, "seats": seats})
    found = fit(records)
    return Rater(found.beta, found.draw_probability, found.match_weight)


def plain_trueskill(league: League) -> Iterator[tuple[list[float], list[Skill]]]:
    defaults = trueskill.TrueSkill()
    ratings = [defaults.create_rating() for _ in range(BOTS)]
    while True:
        for _ in range(STEP):
            seated, ranks = league.random_match()
            rated = defaults.rate([(ratings[bot],) for bot in seated], ranks)
            for bot, (rating,) in zip(seated, rated, strict=True):
                ratings[bot] = rating
        yield [rating.mu for rating in ratings], [Skill(*rating) for rating in ratings]


class Curves(NamedTuple):
    """A figure after every STEP matches."""

    accuracy: list[float]
    coverage: list[float]

    def matches_to_reach(self, accuracy: float) -> int | None:
        return next((STEP * look for look, got in enumerate(self.accuracy, 1) if got >= accuracy), None)


def run(method: Method, seed: int, matches: int = MATCHES) -> Curves:
    league, curves = League(seed), Curves([], [])
    for merits, skills in islice(method(league), matches // STEP):
        curves.accuracy.append(accuracy(merits, league.truth))
        curves.coverage.append(league.coverage(skills))
    return curves


def mean_curves(method: Method, seeds: int, jobs: int) -> Curves:
    with ProcessPoolExecutor(jobs) as pool:
        runs = list(pool.map(run, [method] * seeds, range(seeds)))
    return Curves(
        *([fmean(look) for look in zip(*curves, strict=True)] for curves in zip(*runs, strict=True))
    )


def targets(ours: Curves, plain: Curves) -> dict[str, bool]:
    needed = ours.matches_to_reach(GOOD_ACCURACY)
    allowed = 0.6 * (plain.matches_to_reach(GOOD_ACCURACY) or MATCHES)
    return {
        f"Accuracy {GOOD_ACCURACY} in at most 60% of the matches": needed is not None and needed <= allowed,
        f"Accuracy above 0.90 by {MATCHES:,} matches": ours.accuracy[-1] > 0.9,
        "Intervals cover the truth 90-98% of the time": 0.9 <= ours.coverage[-1] <= 0.98,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description="Measures how soon and how honestly a ladder ranks bots.")
    parser.add_argument("--seeds", type=int, default=10, help="leagues to average over (default: 10)")
    parser.add_argument("--jobs", type=int, default=2, help="processes (default: 2)")
    options = parser.parse_args()
    if min(options.seeds, options.jobs) < 1:
        parser.error("--seeds and --jobs must be at least 1.")

    ours, plain = (mean_curves(method, options.seeds, options.jobs) for method in (botyard, plain_trueskill))
    early = 2000 // STEP - 1
    print(f"| Method | Matches to reach {GOOD_ACCURACY} | Accuracy at 2,000 / {MATCHES:,} | Coverage then |")
    print("|---|---|---|---|")
    for name, curves in ("Botyard", ours), ("`trueskill` defaults, random tables", plain):
        print(
            f"| {name} | {curves.matches_to_reach(GOOD_ACCURACY) or 'never'} "
            f"| {curves.accuracy[early]:.3f} / {curves.accuracy[-1]:.3f} "
            f"| {curves.coverage[early]:.1%} / {curves.coverage[-1]:.1%} |"
        )
    results = targets(ours, plain)
    for target, met in results.items():
        print("met   " if met else "MISSED", target)
    sys.exit(0 if all(results.values()) else 1)


if __name__ == "__main__":
    main()
