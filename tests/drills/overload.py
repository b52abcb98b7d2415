"""Plays bots that use half their clock while four busy processes for each core compete with them.

The bank is a ladder's default, unless `--bank-ms` gives another. Exits with status 1 on any fault.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import mean

from arena.runner import Clock
from tests.runner.scripted import source
from tests.stack import MANAGE

BANK_MS, INCREMENT_MS = Clock().bank_ms, 1
# It ends by itself if its parent does.
SPIN = "import os; parent = os.getppid()\nwhile os.getppid() == parent: sum(range(10**6))"


def half_clock_bot(bank_ms):
    return source(
        start="began = time.process_time()",
        turn=f"burn(began + ({bank_ms} + {INCREMENT_MS} * asked) / 2000 - time.process_time())",
    )


def share_used(record, seat):
    times = [move["cpu_us"] for move in record["moves"] if move["seat"] == seat and move["by"] == "bot"]
    return sum(times) / 1000 / (record["clock"]["bank_ms"] + INCREMENT_MS * len(times))


def faults_in(record):
    for seat in record["seats"]:
        if fault := seat["fault"]:
            charged = 0 if fault["turn"] is None else record["moves"][fault["turn"]]["cpu_us"] / 1000
            yield f"{fault['kind']} at turn {fault['turn']}, charged {charged:.1f} ms: {fault['message']}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=1000)
    parser.add_argument("--bank-ms", type=int, default=BANK_MS)
    args = parser.parse_args()
    matches, busy = args.matches, 4 * len(os.sched_getaffinity(0))
    with ExitStack() as cleanup:
        bot = Path(cleanup.enter_context(tempfile.TemporaryDirectory()), "half.py")
        bot.write_text(half_clock_bot(args.bank_ms))
        for _ in range(busy):
            # In a session of its own, or the kernel may let them all share one process's turn.
            spinner = subprocess.Popen([sys.executable, "-c", SPIN], start_new_session=True)
            cleanup.callback(cleanup.enter_context(spinner).kill)
        options = [f"--matches={matches}", f"--bank-ms={args.bank_ms}", f"--increment-ms={INCREMENT_MS}"]
        start = time.monotonic()
        command = [*MANAGE, "play", "kyoto-protocol", bot, bot, *options, "--seed=1", "--json"]
        output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    records = [json.loads(line) for line in output.splitlines()]
    faults = [fault for record in records for fault in faults_in(record)]
    shares = [share_used(record, seat) for record in records for seat in range(2)]
    print(f"{len(records)} matches in {time.monotonic() - start:.0f} s beside {busy} busy processes.")
    print(f"Bots were charged {mean(shares):.0%} of their clock on average, and {max(shares):.0%} at most.")
    print(f"Faults: {len(faults)}", *faults, sep="\n")
    return int(bool(faults) or len(records) < matches)


if __name__ == "__main__":
    sys.exit(main())
