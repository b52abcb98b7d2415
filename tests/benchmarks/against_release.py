"""Playouts and clones beside those of version 0.1.0, whose engines are taken from the git history.

`python -m tests.benchmarks.against_release GAME` measures one game. The two versions take many short turns
on one core, and the median of the turns' ratios is reported, so a machine whose speed drifts favours neither.
"""

import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from tests.benchmarks.peers import keep_to
from tests.benchmarks.rows import at_least

ROOT = Path(__file__).parents[2]
RELEASE, COMMIT = "0.1.0", "cf00db5"
RELEASED_GAMES = ("industrial-waste", "kyoto-protocol", "stinky-business", "titans-of-industry")
SECONDS = 0.03
# The first turns are not counted, because the engines fill their caches during them.
WARM_UP, TURNS = 20, {"playouts": 100, "clones": 30}


@contextmanager
def engines_in(folder):
    """Gives a function that times one kind of work on that folder's engines."""
    command = [sys.executable, "-I", Path(__file__).with_name("engine_side.py"), folder]
    with subprocess.Popen(command, text=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:

        def rate(slug, work):
            print(slug, work, SECONDS, file=process.stdin, flush=True)
            return float(process.stdout.readline())

        yield rate


def measure(slugs=RELEASED_GAMES):
    keep_to(1)
    with tempfile.TemporaryDirectory() as released:
        archive = subprocess.check_output(["git", "archive", COMMIT, "engines"], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", released], input=archive, check=True)
        with engines_in(ROOT) as now, engines_in(released) as then:
            for slug in slugs:
                for work, turns in TURNS.items():
                    pairs = [(now(slug, work), then(slug, work)) for _ in range(WARM_UP + turns)][WARM_UP:]
                    ratio = median(ours / theirs for ours, theirs in pairs)
                    measured = f"{median(ours for ours, _ in pairs):,.0f} a second"
                    yield at_least(f"{work.capitalize()}, {slug}", measured, ratio, 0.9, RELEASE)


if __name__ == "__main__":
    for row in measure(sys.argv[1:] or RELEASED_GAMES):
        print(row, flush=True)
