"""Ratings on the real games: copies of `greedy` that sometimes move at random, so the true order is known.

    python -m tests.benchmarks.real_league [GAME...] [--fit] [--jobs 2]

It prints how accurate the ladders' rater is, and from the same matches how soon each `league --metric` tells
bots apart. It exits with status 1 if our rater ends less accurate than plain TrueSkill. With `--fit` it
prints each game's rating constants instead, fitted to a field that runs from `random` to `expert`.
"""

import argparse
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import partial
from itertools import combinations
from math import inf
from random import Random
from statistics import fmean, median

import trueskill

from arena.stats.fitting import fit
from bots.kit import Chooser, Turn
from botyard.authoring.league.standings import League, Member, Row
from botyard.authoring.metrics import METRICS, RANK, Metric
from engines import GAMES, Json
from tests.benchmarks.ratings import accuracy
from tests.bots.table import chooser, play

SEATS = 4
LOOKS = (400, 1600, 3200)
"""The numbers of matches after which accuracy is measured."""
SHUFFLES = 6
STEP = 40
"""Matches between two looks at a league's table."""
TOLD_APART = 0.1
"""The share of all pairs of bots that a league's table is to tell apart."""

Bot = float | str
"""A house bot's name, or the share of its moves that a copy of `greedy` makes at random."""
CLOSE_FIELD = [step * 0.005 for step in range(20)]
TRUTH = [-share for share in CLOSE_FIELD]
WIDE_FIELD = [0, 0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64, 1]
FITTING_MATCHES = 2400
EXPERT_EVERY = 20
"""`expert` costs as much as ten to a hundred other bots, so it plays only one deal in this many."""

Deal = list[Json]
"""The records of one deal, played once from each seat, with only the fields that rating needs."""


def careless(slug: str, share: float) -> Chooser:
    def choose(turn: Turn) -> str:
        return turn.rng.choice(turn.legal) if turn.rng.random() < share else chooser(slug, "greedy")(turn)

    return choose


def play_deal(slug: str, seed: int, lineup: Sequence[Bot]) -> Deal:
    bots = [bot if isinstance(bot, str) else careless(slug, bot) for bot in lineup]
    return [
        {
            "seed": f"{seed:x}",
            "seats": [
                {"bot": str(lineup[entrant]), "entrant": entrant, "score": score, "rank": rank, "fault": None}
                for entrant, score, rank in zip(match.entrants, *match.result, strict=True)
            ],
        }
        for match in play(slug, bots, SEATS, seed)
    ]


def play_field(pool: Executor, slug: str, field: Sequence[Bot], matches: int, expert: bool) -> list[Deal]:
    rng = Random(0)
    lineups = [rng.sample(field, SEATS) for _ in range(matches // SEATS)]
    if expert:
        for lineup in lineups[::EXPERT_EVERY]:
            lineup[0] = "expert"
    return list(pool.map(partial(play_deal, slug), range(len(lineups)), lineups))


def leagues(slug: str, records: list[Json], metric: Metric) -> Iterator[League]:
    """A league of the close field after every STEP matches. By `rank`, its ratings are a ladder's."""
    names = [str(bot) for bot in CLOSE_FIELD]
    league = League(GAMES[slug], [Member(name, name) for name in names], metric)
    for record in records:
        seats = [{**seat, "entrant": names.index(seat["bot"])} for seat in record["seats"]]
        league.add({**record, "seats": seats})
        if league.matches % STEP == 0:
            yield league


def our_accuracies(slug: str, records: list[Json]) -> list[float]:
    return [
        accuracy([member.skill.low for member in league.members], TRUTH)
        for league in leagues(slug, records, RANK)
        if league.matches in LOOKS
    ]


def plain_accuracies(records: list[Json]) -> list[float]:
    """Those of `trueskill` with its defaults."""
    defaults, found = trueskill.TrueSkill(), []
    ratings = {str(bot): defaults.create_rating() for bot in CLOSE_FIELD}
    for played, record in enumerate(records, 1):
        bots, ranks = ([seat[field] for seat in record["seats"]] for field in ("bot", "rank"))
        rated = defaults.rate([(ratings[bot],) for bot in bots], ranks)
        ratings.update(zip(bots, (rating for (rating,) in rated), strict=True))
        if played in LOOKS:
            found.append(accuracy([rating.mu for rating in ratings.values()], TRUTH))
    return found


def told_apart(standings: list[Row]) -> float:
    """The share of pairs that the table calls clear, and has in their true order."""
    return fmean(
        low.member.name not in high.close_calls and float(high.member.name) < float(low.member.name)
        for high, low in combinations(standings, 2)
    )


def matches_to_tell_apart(slug: str, metric: str, records: list[Json]) -> float:
    for league in leagues(slug, records, METRICS[metric]):
        if told_apart(league.standings()) >= TOLD_APART:
            return league.matches
    return inf


def rank(pool: Executor, slug: str) -> bool:
    deals = play_field(pool, slug, CLOSE_FIELD, LOOKS[-1], expert=False)
    orders = [
        [record for deal in Random(shuffle).sample(deals, len(deals)) for record in deal]
        for shuffle in range(SHUFFLES)
    ]
    ours, plain = (
        [fmean(look) for look in zip(*pool.map(method, orders), strict=True)]
        for method in (partial(our_accuracies, slug), plain_accuracies)
    )
    needed = [median(pool.map(partial(matches_to_tell_apart, slug, m), orders)) for m in METRICS]
    cells = [" / ".join(f"{figure:.2f}" for figure in method) for method in (ours, plain)]
    cells += [" / ".join(f"{matches:,.0f}" if matches < inf else f"over {LOOKS[-1]:,}" for matches in needed)]
    print(f"| {GAMES[slug].title} | {' | '.join(cells)} |", flush=True)
    return ours[-1] >= plain[-1]


def print_fit(pool: Executor, slug: str) -> None:
    deals = play_field(pool, slug, WIDE_FIELD, FITTING_MATCHES, expert=True)
    beta, draws, weight, _ = fit([record for deal in deals for record in deal])
    print(f"| {GAMES[slug].title} | {beta:.1f} | {draws:.3f} | {weight:.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("games", nargs="*", metavar="GAME", default=list(GAMES))
    parser.add_argument("--fit", action="store_true", help="print each game's rating constants")
    parser.add_argument("--jobs", type=int, default=2, help="processes (default: 2)")
    options = parser.parse_args()
    with ProcessPoolExecutor(options.jobs) as pool:
        if options.fit:
            print("| Game | `beta` | `draw_probability` | `match_weight` |\n|---|---|---|---|")
            for slug in options.games:
                print_fit(pool, slug)
        else:
            looks = " / ".join(f"{look:,}" for look in LOOKS)
            needed = f"Matches to tell {TOLD_APART:.0%} of pairs apart by {' / '.join(METRICS)}"
            print(f"| Game | Accuracy after {looks} matches | With `trueskill` defaults | {needed} |")
            print("|---|---|---|---|")
            met = [rank(pool, slug) for slug in options.games]
            sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
