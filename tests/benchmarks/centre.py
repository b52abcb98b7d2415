"""What a match costs the parts that all workers share, when there are many workers.

Matches are queued and rated by the real scheduler, and claimed and stored as a worker does, but with a record
made beforehand. So the rate is the centre's own.
"""

import time

import psutil

from tests.benchmarks.rows import Row
from tests.benchmarks.site import cpu_seconds
from tests.drills import inside

GAME, BOTS, WORKERS, MATCHES = "kyoto-protocol", 200, 64, 6000


def measure():
    inside.attach({})
    inside.prepare()
    from botyard.hosting.database import database

    with database():
        yield from _measure()


def _measure():
    from django.db.models.functions import Now

    from arena.ladders.configuration import change_ladder
    from arena.ladders.models import Ladder
    from arena.matches import leases
    from arena.matches.models import Match, Worker
    from arena.matches.tasks import SHIFT_SECONDS, play_matches
    from arena.matches.workers import seating
    from arena.submissions.uploads import conclude
    from botyard.hosting.scheduler import schedule_once
    from tests.cast import random_record

    for number in range(BOTS):
        conclude(inside.upload(f"owner{number}", GAME), "ready", "")
    change_ladder(ladder := Ladder.objects.get(slug=GAME), rest_sigma=0, rest_matches=10**6)
    Worker.objects.bulk_create(
        Worker(name=str(n), languages=["python"], seen_at=Now()) for n in range(WORKERS)
    )
    schedule_once()
    records = [random_record(match) for match in Match.objects.all()]

    def postgres():
        return cpu_seconds(p for p in psutil.Process().children(recursive=True) if p.name() == "postgres")

    before, done = postgres(), 0
    while done < MATCHES:
        Worker.objects.update(seen_at=Now())
        for _ in range(WORKERS):
            attempt = leases.claim(["python"])
            seating(attempt.match_id)
            leases.finish(attempt, records[done % len(records)])
            done += 1
        schedule_once()
    database_ms = (postgres() - before) * 1000 / done
    ladder.refresh_from_db()
    assert ladder.rated == done

    start = time.monotonic()
    for _ in range(200):
        play_matches.delay()
    message_ms = (time.monotonic() - start) * 1000 / 200

    yield Row("A match's cost to Postgres", f"{database_ms:.1f} ms of CPU")
    yield Row(f"Sending a wake-up, once in {SHIFT_SECONDS} s for a busy worker", f"{message_ms:.1f} ms")
