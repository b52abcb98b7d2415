"""The Celery task that serves live matches. It has a queue of its own, so it never waits for a ladder."""

import resource
import time
from functools import cache

from celery import current_app, shared_task
from celery.signals import worker_process_init
from django.conf import settings

from arena.live.queries import present_workers
from arena.live.worker import LiveWorkerProcess
from arena.matches.erased_sources import keep_removing_erased
from arena.matches.tasks import equipment, is_stopping

QUEUE = "live"


@cache
def _this_process() -> LiveWorkerProcess:
    # Each warm bot has three pipes, and many systems allow a process only 1,024 open files until it asks.
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    runner, _, languages = equipment()
    process = LiveWorkerProcess(runner, languages)
    process.keep_beating()
    keep_removing_erased(settings.BOTYARD_WORKSPACE)
    return process


@worker_process_init.connect
def _report_for_work(**_: object) -> None:
    if QUEUE in current_app.amqp.queues.consume_from:
        _this_process()


@shared_task(acks_late=False)
def serve_live_matches() -> None:
    """It runs until the worker stops, since the bots that it keeps warm belong to this one process."""
    _this_process().serve(is_stopping)


class LiveAlarm:
    """Sends the task to each live worker that is not running it yet."""

    PAUSE_SECONDS = 2.0

    def __init__(self) -> None:
        self._quiet_until = 0.0

    def ring(self) -> None:
        if time.monotonic() >= self._quiet_until:
            for _ in range(present_workers().filter(serving=False).count()):
                self._quiet_until = time.monotonic() + self.PAUSE_SECONDS
                serve_live_matches.apply_async(queue=QUEUE)
