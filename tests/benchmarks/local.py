"""The whole `play` command by the wall clock, from its own start to its exit, with four sandboxed bots."""

import json
import subprocess
import tempfile
import time
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from bots.house import house_bots
from engines import GAMES
from tests.benchmarks.peers import keep_to, peer
from tests.benchmarks.rows import Row, at_least
from tests.stack import MANAGE

ROUNDS, MATCHES = 3, 100


class Rate(NamedTuple):
    matches: float
    decisions: float
    """Only those that a bot was asked for: forced moves cost next to nothing."""


def play(game, bot="random", jobs=1, matches=MATCHES):
    command = [
        *MANAGE,
        "play",
        game,
        *[bot] * 4,
        f"--matches={matches}",
        f"--jobs={jobs}",
        "--seed=1",
        "--json",
    ]
    with tempfile.TemporaryFile() as output:
        start = time.monotonic()
        subprocess.run(
            command,
            stdout=output,
            stderr=subprocess.DEVNULL,
            check=True,
            preexec_fn=partial(keep_to, jobs),
        )
        spent = time.monotonic() - start
        output.seek(0)
        records = [json.loads(line) for line in output]
    assert not any(seat["fault"] for record in records for seat in record["seats"])
    asked = sum(move["by"] == "bot" for record in records for move in record["moves"])
    return Rate(len(records) / spent, asked / spent)


def measure(variants=True):
    rates = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder, peer("connectx") as connectx:
        with_numpy = Path(folder, "with_numpy.py")
        with_numpy.write_text("import numpy\n" + house_bots("")["random"].read_text())
        for _ in range(ROUNDS):
            for slug in GAMES:
                rates["connectx"].append(connectx(3))
                rates[slug].append(play(slug).decisions)
                if not variants:
                    continue
                rates[slug, "numpy"].append(play(slug, str(with_numpy)).decisions)
                rates[slug, "jobs"].append(play(slug, jobs=2, matches=2 * MATCHES).decisions)
    usual = {name: mean(found) for name, found in rates.items()}

    yield Row("kaggle-environments `connectx`, unsandboxed", f"{usual['connectx']:,.0f} decisions/s")
    for slug, game in GAMES.items():
        one = usual[slug]
        yield at_least(
            f"`play`, {game.title}", f"{one:,.0f} decisions/s", one / usual["connectx"], 6, "`connectx`"
        )
        if not variants:
            continue
        numpy, two = usual[slug, "numpy"], usual[slug, "jobs"]
        yield at_least("with numpy", f"{numpy:,.0f} decisions/s", numpy / one, 0.8, "without")
        yield at_least("with `--jobs 2`", f"{two:,.0f} decisions/s", two / one, 1.7, "one job")
