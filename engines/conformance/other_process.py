"""The other process of `determinism.replays_in_other_processes`.

It takes a game and its table sizes, and prints a line of JSON for each position, or a string if it fails.
"""

import os
import sys
from dataclasses import replace

import orjson

from engines.conformance.determinism import LARGE_SEED, transcript
from engines.conformance.faults import Fault
from engines.conformance.trial import Check, Trial
from engines.conformance.watchdog import watchdog


def main(name: str, *sizes: str) -> None:
    # Whatever the game prints must not get among the lines.
    output = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)

    def write_positions(trial: Trial) -> None:
        for playout in trial.playouts(LARGE_SEED):
            for line in transcript(playout):
                output.write(line)
                output.flush()

    with watchdog(lambda: name, may_exit=True):
        trial = Trial(name, sizes=[*map(int, sizes)], may_exit=True)
    trial.probes = replace(trial.probes, most_decisions=sys.maxsize)  # The first process keeps the limit.
    try:
        trial.run(Check("", write_positions))
    except Fault as fault:
        output.write(orjson.dumps(fault.problem))
    output.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
