"""The scheduler's rate beside that of version 0.1.0, which is taken from the git history.

Each version has its own Postgres and 64 stand-in workers, which store records made beforehand. The versions
take turns, so a machine whose speed drifts favours neither. The rate counts the scheduler's passes and
pauses, and not the stand-ins' time: on a site, workers do that on other cores.
"""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from tests.benchmarks.against_release import COMMIT, RELEASE, ROOT
from tests.benchmarks.rows import Row, at_least

MODULES_NOW = ("botyard.hosting.database", "arena.ladders.configuration", "botyard.hosting.scheduler")
MODULES_THEN = ("botyard.database", "arena.ladders.founding", "botyard.passes")
STORING = "Postgres's CPU time to claim a match and store its result"
WARM_UP = 3
"""The backlog takes this many passes to grow to its limit."""


@contextmanager
def scheduler_in(folder, modules, data):
    """Gives a function that makes one pass, and returns the seconds that it spent on each match."""
    command = [sys.executable, Path(__file__).with_name("scheduler_side.py"), *modules]
    env = {**os.environ, "BOTYARD_DATA": str(data), "PYTHONPATH": ""}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=folder, env=env, text=True, **pipes) as process:

        def make_pass():
            print(file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield make_pass


def measure(passes=15):
    with tempfile.TemporaryDirectory() as folder:
        (released := Path(folder, "released")).mkdir()
        archive = subprocess.check_output(["git", "archive", COMMIT], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", released], input=archive, check=True)
        with (
            scheduler_in(ROOT, MODULES_NOW, Path(folder, "now")) as now,
            scheduler_in(released, MODULES_THEN, Path(folder, "then")) as then,
        ):
            pairs = [(now(), then()) for _ in range(WARM_UP + passes)][WARM_UP:]

    def medians(name):
        """Today's, the release's, and that of their ratio."""
        return map(median, zip(*((a[name], b[name], b[name] / a[name]) for a, b in pairs), strict=True))

    ours, theirs, ratio = medians("wall")
    yield Row(f"Matches that the scheduler of {RELEASE} queues and rates", f"{1 / theirs:,.0f} a second")
    yield at_least("Matches that today's queues and rates", f"{1 / ours:,.0f} a second", ratio, 3, RELEASE)
    for name, what in ("cpu", "Its CPU time for a match, with its queries"), ("storing", STORING):
        ours, theirs, _ = medians(name)
        yield Row(what, f"{1000 * ours:.2f} ms, and {1000 * theirs:.2f} ms in {RELEASE}")


if __name__ == "__main__":
    for row in measure(*map(int, sys.argv[1:])):
        print(row, flush=True)
