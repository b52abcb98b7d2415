"""One side of `tests.benchmarks.scheduler`. It runs the Botyard in the current folder, of either version.

For each line of input, the stand-in workers each store two matches, and the scheduler makes one pass. The
answer is the matches stored, the seconds that the pass took, and its CPU seconds outside Postgres.
"""

import sys
import time
from importlib import import_module
from pathlib import Path

GAME, BOTS, WORKERS = "kyoto-protocol", 200, 64


def serve(change_ladder, schedule_once):
    from django.db.models.functions import Now

    from arena.ladders.models import Ladder
    from arena.matches import leases
    from arena.matches.models import Match, Worker
    from arena.submissions.uploads import conclude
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
    for _ in sys.stdin:
        Worker.objects.update(seen_at=Now())
        for _ in range(2 * WORKERS):
            assert leases.finish(leases.claim(["python"]), records[done % len(records)])
            done += 1
        start, cpu = time.monotonic(), time.process_time()
        schedule_once()
        print(2 * WORKERS, time.monotonic() - start, time.process_time() - cpu, flush=True)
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
