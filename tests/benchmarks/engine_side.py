"""The work that the engine benchmarks time.

As a program, `engine_side.py FOLDER` times the engines in that folder. It reads lines such as
`kyoto-protocol playouts 0.05`, and answers each with a rate.
"""

import gc
import sys
import time
from functools import cache
from itertools import count
from random import Random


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


if __name__ == "__main__":
    sys.path.insert(0, sys.argv[1])
    from engines import GAMES

    @cache
    def prepared(slug, work):
        ready = {"playouts": playouts, "clones": clones}[work](GAMES[slug])
        gc.freeze()  # As in a bot's process. Otherwise the collector's walks over the imports are timed too.
        return ready

    for slug, work, seconds in map(str.split, sys.stdin):
        print(rate(prepared(slug, work), float(seconds)), flush=True)
