"""Random playouts and clones, per CPU second.

The peers and we take many short turns on one core, since a virtual machine's speed drifts within seconds.
"""

from collections import defaultdict
from contextlib import ExitStack
from functools import partial
from statistics import mean

from engines import GAMES
from tests.benchmarks.engine_side import clones, playouts, rate
from tests.benchmarks.peers import keep_to, peer
from tests.benchmarks.rows import Row, at_least

ROUNDS, SECONDS = 50, 0.1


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
