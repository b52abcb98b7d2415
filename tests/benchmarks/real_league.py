"""Ratings on the real games: copies of `greedy` that sometimes move at random, so the true order is known.

    python -m tests.benchmarks.real_league [GAME...] [--fit] [--jobs 2]

It exits with status 1 if our rater ends less accurate than plain TrueSkill. With `--fit` it prints each
game's rating constants instead, fitted to a field that runs from `random` to `expert`.
"""

import argparse
import sys
from collections.abc import Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import partial
from random import Random
from statistics import fmean

import trueskill

from arena.stats.fitting import fit
from arena.stats.rater import UNKNOWN, Rater
from bots.kit import Chooser, Turn
from engines import GAMES, Json
from tests.benchmarks.ratings import accuracy
from tests.bots.table import chooser, play

SEATS = 4
LOOKS = (400, 1600, 3200)
"""The numbers of matches after which accuracy is measured."""
SHUFFLES = 6

Bot = float | str
"""A house bot's name, or the share of its moves that a copy of `greedy` makes at random."""
CLOSE_FIELD = [step * 0.005 for step in range(20)]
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
            "seed": seed,
            "seats": [
                {"bot": str(lineup[entrant]), "entrant": entrant, "rank": rank, "fault": None}
                for entrant, rank in zip(match.entrants, match.result.ranks, strict=True)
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


def accuracies(slug: str, deals: list[Deal], shuffle: int) -> list[float]:
    """At each look, our rater's accuracy and then that of `trueskill` with its defaults."""
    game, defaults = GAMES[slug], trueskill.TrueSkill()
    rater = Rater(game.beta, game.draw_probability, game.match_weight)
    ours = {str(bot): UNKNOWN for bot in CLOSE_FIELD}
    plain = dict.fromkeys(ours, defaults.create_rating())
    truth = [-share for share in CLOSE_FIELD]
    records = [record for deal in Random(shuffle).sample(deals, len(deals)) for record in deal]
    found = []
    for played, record in enumerate(records, 1):
        bots, ranks = ([seat[field] for seat in record["seats"]] for field in ("bot", "rank"))
        ours.update(zip(bots, rater.rate([ours[bot] for bot in bots], ranks), strict=True))
        rated = defaults.rate([(plain[bot],) for bot in bots], ranks)
        plain.update(zip(bots, (rating for (rating,) in rated), strict=True))
        if played in LOOKS:
            found.append(accuracy([skill.low for skill in ours.values()], truth))
            found.append(accuracy([rating.mu for rating in plain.values()], truth))
    return found


def rank(pool: Executor, slug: str) -> bool:
    deals = play_field(pool, slug, CLOSE_FIELD, LOOKS[-1], expert=False)
    runs = pool.map(partial(accuracies, slug, deals), range(SHUFFLES))
    means = [fmean(figures) for figures in zip(*runs, strict=True)]
    ours, plain = means[::2], means[1::2]
    cells = (" / ".join(f"{figure:.2f}" for figure in method) for method in (ours, plain))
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
            print(f"| Accuracy after {looks} matches | Botyard | `trueskill` defaults |\n|---|---|---|")
            met = [rank(pool, slug) for slug in options.games]
            sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
