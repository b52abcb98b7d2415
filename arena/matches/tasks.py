"""The Celery task that plays matches, and the wake-ups that start it.

A message carries nothing: the queue is in Postgres. So one that is lost, late or doubled does no harm.
"""

import time
from functools import cache

from celery import shared_task
from celery.signals import worker_process_init
from django.conf import settings

from arena.matches.models import Match
from arena.matches.queue import claimable
from arena.matches.workers import WorkerProcess, present_workers
from arena.runner import Runner
from arena.runner.languages import describe_languages
from arena.sandbox import Confinement, choose_confinement

SHIFT_SECONDS = 10
"""A task plays on for this long, since a trip through the broker costs more than a short match."""


@cache
def _this_process() -> WorkerProcess:
    confinement = choose_confinement() if settings.BOTYARD_SANDBOX else Confinement.NONE
    languages = [language.name for language in describe_languages() if language.available]
    process = WorkerProcess(Runner(settings.BOTYARD_WORKSPACE, confinement), confinement, languages)
    process.keep_beating()
    return process


@worker_process_init.connect
def _report_for_work(**_: object) -> None:
    _this_process()


@shared_task(expires=2 * SHIFT_SECONDS)
def play_matches() -> None:
    end_of_shift = time.monotonic() + SHIFT_SECONDS
    while _this_process().play_next():
        if time.monotonic() > end_of_shift:
            play_matches.delay()
            return


class Alarm:
    """Sends a wake-up for each idle worker that has a match to take."""

    PAUSE_SECONDS = 0.75
    """Long enough for the last wake-ups to have been taken."""

    def __init__(self) -> None:
        self._quiet_until = 0.0

    def ring(self) -> bool:
        """Returns whether any match is waiting or being played."""
        running = Match.objects.filter(status=Match.Status.RUNNING).count()
        if not claimable().exists():
            return running > 0
        if time.monotonic() >= self._quiet_until and (idle := present_workers().count() - running) > 0:
            self._quiet_until = time.monotonic() + self.PAUSE_SECONDS
            for _ in claimable()[:idle].values_list("pk"):
                play_matches.delay()
        return True
