"""Measures Botyard and its peers in one run. Exits with status 1 if a target is missed.

Run it on a machine that is doing nothing else.
"""

import argparse
import multiprocessing
import os
import platform
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module

PARTS = ("engines", "against_release", "local", "training", "site", "live", "centre", "scheduler", "scale")
CHOICES = (*PARTS, "connectx")  # `local` includes `connectx`.


def measure(part):
    with tempfile.TemporaryDirectory(prefix="botyard-benchmark-") as scratch:
        os.environ["BOTYARD_DATA"] = f"{scratch}/data"
        missed = 0
        for row in import_module(f"tests.benchmarks.{part}").measure():
            print(row, flush=True)
            missed += row.met is False
        return missed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"any of {', '.join(CHOICES)} (default: all)"
    )
    parts = parser.parse_args().parts or PARTS
    if not set(parts) <= set(CHOICES):
        parser.error(f"the parts are {', '.join(CHOICES)}")
    for name in ("DATABASE_URL", "CELERY_BROKER_URL", "PYTHONDONTWRITEBYTECODE"):
        os.environ.pop(name, None)
    print(f"{os.cpu_count()} cores, Linux {platform.release()}, Python {platform.python_version()}\n")
    print("| What | Measured | Against | Target | Met |\n|---|---|---|---|---|", flush=True)
    missed = 0
    for part in parts:
        # Each in a process of its own, since Django can be set up on only one site.
        with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as process:
            missed += process.submit(measure, part).result()
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
