"""How many matches each `--metric` takes to find a flaw in each game, and how often it finds a false one.

    python -m tests.benchmarks.metrics [GAME|league ...] [--deals 200] [--runs 300]

NEW is `greedy` with some moves made at random, and OLD is `greedy`. A pool of real deals is played once, in
this process, and each comparison draws its deals from that pool. For false alarms, the pool is shifted so
that its mean difference is 0, which keeps its skew. The verdict is read after every deal, and the margin
never ends a comparison. Leagues of four equal bots draw each match from OLD's Kyoto Protocol self-play.
It exits with status 1 if any rate of false alarms is over 5%.
"""

import argparse
import sys
from random import Random
from statistics import fmean, median

from arena.stats.sequential import RISK, Verdict
from botyard.authoring.comparing import MetricTest, deal_result
from botyard.authoring.league.planning import SETTLED_MATCHES
from botyard.authoring.league.standings import League, Member
from botyard.authoring.metrics import METRICS
from botyard.authoring.pairs import OLD, Pairs
from engines import GAMES
from engines.sources import shipped_sources
from tests.bots.table import chooser, play_match

PLAYERS = 4
PAIRS = Pairs(PLAYERS, [OLD], ["new", "old"])
FLAW = 0.05
NO_MARGIN = 1e-9
LOOKS = 200
LEAGUE_DEALS = SETTLED_MATCHES // PLAYERS


def played_match(slug, seed, seating):
    """As much of a record as the metrics read."""
    greedy = chooser(slug, "greedy")
    bots = [lambda turn: turn.rng.choice(turn.legal) if turn.rng.random() < FLAW else greedy(turn), greedy]
    result = play_match(slug, [bots[entrant] for entrant in seating], seed).result
    seats = zip(seating, result.scores, result.ranks, strict=True)
    return {
        "seed": f"{seed:x}",
        "seats": [{"entrant": n, "score": score, "rank": rank, "fault": None} for n, score, rank in seats],
    }


def played_deals(slug, deals):
    return [[played_match(slug, *match) for match in PAIRS.matches_of(seed)] for seed in range(deals)]


def compared(metric, pool, rng, most_deals):
    """The verdict of one comparison, and the matches that it took."""
    test, matches = MetricTest(metric, PLAYERS, NO_MARGIN), 0
    for _ in range(most_deals):
        test.add(deal := rng.choice(pool))
        matches += deal.matches
        if test.verdict is not Verdict.UNDECIDED:
            break
    return test.verdict, matches


def false_alarms(metric, pool, runs, looks):
    rng, mean = Random(1), fmean(deal.difference for deal in pool)
    level = [deal._replace(difference=deal.difference - mean) for deal in pool]
    return fmean(compared(metric, level, rng, looks)[0] is not Verdict.UNDECIDED for _ in range(runs))


def false_calls_in_a_league(game, metric, records, runs, deals):
    """The share of pairs, among four equal bots, that the table calls different after any deal."""
    rng, called = Random(1), 0
    for _ in range(runs):
        league, told_apart = League(game, [Member(name, name) for name in "abcd"], metric), set()
        for seed in range(deals):
            for shift in range(PLAYERS):
                seats = enumerate(rng.choice(records)["seats"])
                league.add(
                    {
                        "seed": f"{seed:x}",
                        "seats": [{**s, "entrant": (n - shift) % PLAYERS} for n, s in seats],
                    }
                )
            for row in league.standings():
                name = row.member.name
                told_apart |= {frozenset([name, other]) for other in set("abcd") - {name, *row.close_calls}}
        called += len(told_apart)
    return called / (6 * runs)


def measure_compare(slug, deals, runs):
    played = played_deals(slug, deals)
    for metric in METRICS.values():
        pool, rng = [deal_result(PAIRS, records, metric) for records in played], Random(2)
        matches = median(compared(metric, pool, rng, 2000)[1] for _ in range(runs // 3))
        yield f"{metric.name:<6}{matches:>6.0f} matches,", false_alarms(metric, pool, runs, LOOKS)


def measure_league(deals, runs):
    game = GAMES["kyoto-protocol"]
    records = [played_match(game.slug, seed, [OLD] * PLAYERS) for seed in range(deals)]
    for metric in METRICS.values():
        yield (
            f"{metric.name:<6}",
            false_calls_in_a_league(game, metric, records, max(runs // 3, 1), LEAGUE_DEALS),
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", default=[*shipped_sources(), "league"], metavar="GAME|league")
    parser.add_argument("--deals", type=int, default=200, help="in each game's pool")
    parser.add_argument("--runs", type=int, default=300, help="comparisons for each rate")
    options, rates = parser.parse_args(), []
    sizes = options.deals, options.runs
    for part in options.parts:
        for words, rate in measure_league(*sizes) if part == "league" else measure_compare(part, *sizes):
            rates.append(rate)
            print(f"{part:<20}{words} {rate:.1%} false alarms", flush=True)
    sys.exit(max(rates) > RISK)


if __name__ == "__main__":
    main()
