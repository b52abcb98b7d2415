"""One worker process's life: say that it is there, claim a match, play it, store the result."""

import logging
import os
import socket
import threading
import time
import traceback
from collections.abc import Collection
from datetime import timedelta
from functools import partial

from django.db import Error as DatabaseError
from django.db import connection
from django.db.models import QuerySet
from django.db.models.functions import Now

from arena import runner
from arena.intake import LANGUAGES, Bundle
from arena.matches import leases
from arena.matches.models import Deal, Seat, Worker
from arena.sandbox import Confinement
from arena.submissions.models import Source, Submission
from engines import Json

HEARTBEAT = timedelta(seconds=5)

logger = logging.getLogger(__name__)


def present_workers() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gt=Now() - 4 * HEARTBEAT)


def languages_lacking() -> set[str]:
    """Those that none of the present workers can run. With no worker present, nothing is known to lack."""
    offered = list(present_workers().values_list("languages", flat=True))
    return set(LANGUAGES).difference(*offered) if offered else set()


class WorkerProcess:
    """Plays queued matches, one at a time, on a runner that stays warm."""

    def __init__(self, warm: runner.Runner, confinement: Confinement, languages: Collection[str]) -> None:
        self._runner = warm
        self._languages = languages
        self._about = {"languages": sorted(languages), "confinement": confinement.value}
        self._name = f"{socket.gethostname()}:{os.getpid()}"
        self._attempt: leases.Attempt | None = None

    def play_next(self) -> bool:
        """Returns whether a match was played to its end."""
        attempt = self._attempt = leases.claim(self._languages)
        if attempt is None:
            return False
        try:
            if not leases.finish(attempt, self._play(attempt.match_id)):
                logger.info("Match %d: the result came too late, and was dropped.", attempt.match_id)
            return True
        except runner.HostFailure as failure:
            leases.give_up(attempt, f"{self._name}: {failure}")
        except Exception:  # A fault of ours must not leave the match running, or go unseen.
            leases.give_up(attempt, f"{self._name}: {traceback.format_exc()}")
        finally:
            self._attempt = None
        return False

    def _play(self, match_id: int) -> Json:
        deal = Deal.objects.get(matches=match_id)
        seats = Seat.objects.filter(match=match_id)
        entrants = [
            runner.Entrant(
                name, source, partial(_bundle, source), validated=status == Submission.Status.READY
            )
            for name, source, status in seats.values_list(
                "submission__bot__name", "submission__source", "submission__status"
            )
        ]
        terms = runner.Deal(deal.engine, deal.rules, deal.component_set, deal.clock, int(deal.seed, 16))
        return self._runner.play(terms, entrants)

    def beat(self) -> None:
        """Renews the lease, if there is one, and this worker's presence."""
        if attempt := self._attempt:
            leases.renew(attempt)
        if not Worker.objects.filter(name=self._name).update(seen_at=Now(), **self._about):
            Worker.objects.filter(seen_at__lt=Now() - timedelta(hours=1)).delete()
            Worker.objects.create(name=self._name, seen_at=Now(), **self._about)

    def keep_beating(self) -> None:
        threading.Thread(target=self._beat_for_ever, daemon=True, name="heartbeat").start()

    def _beat_for_ever(self) -> None:
        while True:
            try:
                self.beat()
            except DatabaseError:
                connection.close()  # The next beat connects afresh. The scheduler reports the outage.
            time.sleep(HEARTBEAT.total_seconds())


def _bundle(source: str) -> Bundle:
    return Source.objects.get(hash=source).bundle()
