"""The Celery task that plays matches, and the wake-ups that start it.

The queue is in Postgres and a message carries no data, so a lost, late or repeated message does no harm.
"""

import logging
import mmap
import time
from functools import cache

from celery import current_app, shared_task
from celery.signals import worker_process_init, worker_shutting_down
from celery.utils.log import current_process_index  # type: ignore[attr-defined]
from django.conf import settings
from django.db import InterfaceError, OperationalError, connection
from kombu.exceptions import OperationalError as BrokerError

from arena.matches.erased_sources import keep_removing_erased
from arena.matches.models import Match
from arena.matches.queue import claimable
from arena.matches.workers import WorkerProcess, present_workers
from arena.outages import is_lost_race
from arena.runner import Runner
from arena.runner.cores import keep_to_own_cores
from arena.runner.languages import describe_languages
from arena.sandbox import Confinement, choose_confinement

SHIFT_SECONDS = 60
"""A task plays on for this long, since a trip through the broker costs more than a short match."""
LINGER_SECONDS, POLL_SECONDS = 0.5, 0.05
"""When the queue is empty, a task waits this long for the scheduler's next pass to fill it."""

logger = logging.getLogger(__name__)

_stopping = mmap.mmap(-1, 1)  # Shared with the processes that the worker forks.


def equipment() -> tuple[Runner, Confinement, list[str]]:
    """What a worker process plays with: a runner, its confinement, and the languages that it can run."""
    confinement = (
        Confinement.NONE if settings.BOTYARD_NO_SANDBOX else choose_confinement(settings.BOTYARD_WORKSPACE)
    )
    languages = [language.name for language in describe_languages() if language.available]
    return Runner(settings.BOTYARD_WORKSPACE, confinement), confinement, languages


@cache
def _this_process() -> WorkerProcess:
    process = WorkerProcess(*equipment())
    process.keep_beating()
    keep_removing_erased(settings.BOTYARD_WORKSPACE)
    return process


@worker_process_init.connect
def _report_for_work(**_: object) -> None:
    if current_app.conf.task_default_queue in current_app.amqp.queues.consume_from:
        keep_to_own_cores(current_process_index(base=0), current_app.conf.worker_concurrency or 1)
        _this_process()


@worker_shutting_down.connect
def _take_no_more(**_: object) -> None:
    _stopping[0] = True


def is_stopping() -> bool:
    return bool(_stopping[0])


@shared_task
def play_matches() -> None:
    try:
        if _work_a_shift(_this_process()):
            play_matches.delay()
    except (InterfaceError, OperationalError, BrokerError) as error:
        connection.close()
        reason = " ".join([str(error).partition("\n")[0].rstrip(".") + ".", *getattr(error, "__notes__", [])])
        what = "A worker lost a race" if is_lost_race(error) else "The database or the broker failed"
        logger.warning("%s: %s", what, reason)


def _work_a_shift(process: WorkerProcess) -> bool:
    """Returns whether it was still busy at the end."""
    start = last_match = time.monotonic()
    while not is_stopping() and (now := time.monotonic()) < last_match + LINGER_SECONDS:
        if now > start + SHIFT_SECONDS:
            return True
        if process.play_next():
            last_match = time.monotonic()
        else:
            time.sleep(LINGER_SECONDS if process.trouble else POLL_SECONDS)
    return False


class Alarm:
    """Sends a wake-up for each idle worker that has a match to take."""

    PAUSE_SECONDS = 0.75
    """In this time the last wake-ups are received, and a worker that found no match ends its task."""

    def __init__(self) -> None:
        self._quiet_until = 0.0

    def ring(self) -> bool:
        """Returns whether any match is waiting or being played."""
        if time.monotonic() < self._quiet_until:
            return True
        running = Match.objects.filter(status=Match.Status.RUNNING).count()
        waiting = set(claimable().values_list("game", flat=True).distinct())
        workers = list(present_workers()) if waiting else []
        if not any(worker.has_game(game) for worker in workers for game in waiting):
            return running > 0
        self._quiet_until = time.monotonic() + self.PAUSE_SECONDS
        # A wake-up may go to a worker that lacks the match's game or language, so every idle one gets one.
        for _ in range(len(workers) - running):
            play_matches.delay()
        return True
