"""Random playouts and clones, per CPU second.

The peers and we take many short turns on one core, since a virtual machine's speed drifts within seconds.
"""

import time
from collections import defaultdict
from contextlib import ExitStack
from functools import partial
from itertools import count
from random import Random
from statistics import mean

from engines import GAMES
from tests.benchmarks.peers import keep_to, peer
from tests.benchmarks.rows import Row, at_least

ROUNDS, SECONDS = 50, 0.1


def rate(work, seconds):
    done, start = 0, time.process_time()
    while (spent := time.process_time() - start) < seconds:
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
    keep_to(1)
    rates = defaultdict(list)
    with ExitStack() as cleanup:
        names = ("hearts", "python_team_dominoes", "clones")
        runs = {name: cleanup.enter_context(peer(name)) for name in names}
        for slug, game in GAMES.items():
            runs[slug], runs[slug, "clones"] = partial(rate, playouts(game)), partial(rate, clones(game))
        for _ in range(ROUNDS):
            for name, run in runs.items():
                rates[name].append(run(SECONDS))
    usual = {name: mean(found) for name, found in rates.items()}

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
