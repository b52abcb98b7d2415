"""Random playouts and clones, per CPU second: the median of rounds in which the peers and we take turns."""

import time
from collections import defaultdict
from itertools import count
from random import Random
from statistics import median

from engines import GAMES
from tests.benchmarks import peers
from tests.benchmarks.rows import Row, at_least

ROUNDS, SECONDS = 3, 1.0


def rate(work):
    work()
    done, start = 0, time.process_time()
    while (spent := time.process_time() - start) < SECONDS:
        done += work()
    return done / spent


def playouts(game):
    choice, seeds = Random(1).choice, count()

    def play():
        state, decisions = game.new(4, next(seeds)), 0
        while state.seat is not None:
            state.apply(choice(state.legal()))
            decisions += 1
        return decisions

    return play


def clones(game):
    state, rng = game.new(4, 0), Random(1)
    for _ in range(playouts(game)() // 2):
        state.apply(rng.choice(state.legal()))
    return lambda: len([state.clone() for _ in range(100)])


def measure():
    rates = defaultdict(list)
    for _ in range(ROUNDS):
        for name in ("hearts", "python_team_dominoes", "clones"):
            rates[name].append(peers.ask(name, SECONDS))
        for slug, game in GAMES.items():
            rates[slug].append(rate(playouts(game)))
            rates[slug, "clones"].append(rate(clones(game)))
    usual = {name: median(found) for name, found in rates.items()}

    for name in ("hearts", "python_team_dominoes"):
        yield Row(f"Playouts, OpenSpiel `{name}`", f"{usual[name]:,.0f} decisions/s")
    for slug, game in GAMES.items():
        ours = usual[slug]
        yield at_least(
            f"Playouts, {game.title}", f"{ours:,.0f} decisions/s", ours / usual["hearts"], 1, "`hearts`"
        )
    yield Row("Clone, `python_team_dominoes`", f"{1e6 / usual['clones']:.0f} µs")
    for slug, game in GAMES.items():
        ours = usual[slug, "clones"]
        yield at_least(
            f"Clone, {game.title}", f"{1e6 / ours:.2f} µs", ours / usual["clones"], 30, "its speed"
        )
