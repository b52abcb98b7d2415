"""The scheduler's rate beside that of version 0.1.0, which is taken from the git history.

Each version has its own Postgres and 64 stand-in workers, which store records made beforehand. The versions
take turns, so a machine whose speed drifts favours neither. Only the scheduler's passes are timed.
"""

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
WARM_UP = 2


@contextmanager
def scheduler_in(folder, modules, data):
    """Gives a function that makes one pass, and returns its matches for each second and each CPU second."""
    command = [sys.executable, Path(__file__).with_name("scheduler_side.py"), *modules]
    env = {**os.environ, "BOTYARD_DATA": str(data), "PYTHONPATH": ""}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=folder, env=env, text=True, **pipes) as process:

        def rates():
            print(file=process.stdin, flush=True)
            matches, seconds, cpu_seconds = map(float, process.stdout.readline().split())
            return matches / seconds, matches / cpu_seconds

        yield rates


def measure(passes=30):
    with tempfile.TemporaryDirectory() as folder:
        (released := Path(folder, "released")).mkdir()
        archive = subprocess.check_output(["git", "archive", COMMIT], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", released], input=archive, check=True)
        with (
            scheduler_in(ROOT, MODULES_NOW, Path(folder, "now")) as now,
            scheduler_in(released, MODULES_THEN, Path(folder, "then")) as then,
        ):
            pairs = [(now(), then()) for _ in range(WARM_UP + passes)][WARM_UP:]
    rate, cpu_rate = (median(ours[kind] for ours, _ in pairs) for kind in (0, 1))
    ratio, cpu_ratio = (median(ours[kind] / theirs[kind] for ours, theirs in pairs) for kind in (0, 1))
    yield at_least("Matches that the scheduler queues and rates", f"{rate:,.0f} a second", ratio, 3, RELEASE)
    yield Row("Its own CPU time for a match", f"{1000 / cpu_rate:.2f} ms, {1 / cpu_ratio:.0%} of {RELEASE}'s")


if __name__ == "__main__":
    for row in measure(*map(int, sys.argv[1:])):
        print(row, flush=True)
