"""Crowds a site that it starts, and prints figures beside their targets. Exits with status 1 on a miss."""

import argparse
import sys
import tempfile

from tests.drills.crowd import large_bodies, rush, spectators, stalled_clients, stalled_exports, turns
from tests.drills.crowd.frame import Drill, Figure

PARTS = {
    "stalled-clients": stalled_clients.run,
    "stalled-exports": stalled_exports.run,
    "large-bodies": large_bodies.run,
    "rush": rush.run,
    "spectators": spectators.run,
    "turns": turns.run,
}


def figures(drill, names):
    for name in names:
        print(f"\n{name}", flush=True)
        yield from PARTS[name](drill)
    drill.close()
    logged = "".join(log.read_text() for log in drill.logs)
    print(f"\n{logged if 'Traceback' in logged else ''}the sites' logs")
    yield Figure("tracebacks", logged.count("Traceback"), most=0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--short", action="store_true", help="the form that the suite runs")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)!r}. Choose from: {', '.join(PARTS)}")
    missed = 0
    with tempfile.TemporaryDirectory() as folder, Drill(folder, options.short) as drill:
        for figure in figures(drill, options.parts or PARTS):
            print(f"  {figure}", flush=True)
            missed += not figure.holds
    print(f"\nTargets missed: {missed}." if missed else "\nEvery target holds.")
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
