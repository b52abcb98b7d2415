"""One side of `tests.benchmarks.scheduler`. It runs the Botyard in the current folder, of either version.

For each line of input, the stand-in workers claim and store every queued match, and the scheduler pauses
and makes a pass, as its command does. The answer is a line of JSON, with the seconds spent on each match.
"""

import json
import sys
import time
from importlib import import_module
from pathlib import Path

import psutil

GAME, BOTS, WORKERS = "kyoto-protocol", 200, 64


def serve(change_ladder, schedule_once):
    from django.db import connection
    from django.db.models.functions import Now

    from arena.ladders.models import Ladder
    from arena.matches import leases
    from arena.matches.models import Match, Worker
    from arena.submissions.uploads import conclude
    from botyard.commands.scheduler import BUSY_PAUSE_SECONDS
    from tests.cast import random_record
    from tests.drills import inside

    for number in range(BOTS):
        conclude(inside.upload(f"owner{number}", GAME), "ready", "")
    change_ladder(ladder := Ladder.objects.get(slug=GAME), rest_sigma=0, rest_matches=10**6)
    Worker.objects.bulk_create(
        Worker(str(n), ["python"], confinement="", seen_at=Now()) for n in range(WORKERS)
    )
    schedule_once()
    records, done = [random_record(match) for match in Match.objects.all()[:32]], 0
    postgres = psutil.Process(connection.connection.info.backend_pid)

    def cpu_seconds():
        return time.process_time(), sum(postgres.cpu_times()[:2])

    for _ in sys.stdin:
        before, (_, database_before) = done, cpu_seconds()
        while attempt := leases.claim(["python"]):
            assert leases.finish(attempt, records[done % len(records)])
            done += 1
        Worker.objects.update(seen_at=Now())
        start, cpu = time.monotonic(), cpu_seconds()
        time.sleep(BUSY_PAUSE_SECONDS)
        schedule_once()
        spent = {
            "wall": time.monotonic() - start,
            "cpu": sum(cpu_seconds()) - sum(cpu),
            "storing": cpu[1] - database_before,
        }
        print(json.dumps({name: seconds / (done - before) for name, seconds in spent.items()}), flush=True)
        ladder.refresh_from_db()
        assert ladder.rated == done


def main(database, ladders, scheduler):
    """The arguments name the modules that the two versions keep in different places."""
    sys.path[:1] = [str(Path.cwd()), str(Path.cwd() / "platform")]
    from tests.drills import inside

    inside.attach({})
    inside.prepare()
    with import_module(database).database():
        serve(import_module(ladders).change_ladder, import_module(scheduler).schedule_once)


if __name__ == "__main__":
    main(*sys.argv[1:])
