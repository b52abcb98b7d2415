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
from typing import Any

from django.db import Error as DatabaseError
from django.db import InterfaceError, OperationalError, connection
from django.db.models import QuerySet
from django.db.models.functions import Now

from arena import runner
from arena.intake import LANGUAGES, Bundle
from arena.matches import leases
from arena.matches.models import Deal, Worker
from arena.sandbox import Confinement
from arena.submissions.models import Source, Submission

BEATS_A_LEASE = 6

logger = logging.getLogger(__name__)

# In SQL, to be one quick query: it is on the path of every match.
_DEAL_FOR_EACH_SEAT = """
SELECT deal.*, bot.name, submission.source_id, submission.status
FROM matches_match match
JOIN matches_deal deal ON deal.id = match.deal_id
JOIN matches_seat seat ON seat.match_id = match.id
JOIN submissions_submission submission ON submission.id = seat.submission_id
JOIN submissions_bot bot ON bot.id = submission.bot_id
WHERE match.id = %s ORDER BY seat.number
"""


def present_workers() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gt=Now() - leases.lease() * 4 / BEATS_A_LEASE)


def languages_lacking() -> set[str]:
    """Those that none of the present workers can run. With no worker present, nothing is known to lack."""
    offered = list(present_workers().values_list("languages", flat=True))
    return set(LANGUAGES).difference(*offered) if offered else set()


class WorkerProcess:
    """Plays queued matches, one at a time, on a runner that stays warm.

    A host that can play nothing, as when its disk is full, would fail each match in the queue until all were
    set aside. So after a failure the worker checks its host, and takes no match for as long as that fails.
    """

    def __init__(self, warm: runner.Runner, confinement: Confinement, languages: Collection[str]) -> None:
        self._runner = warm
        self._languages = languages
        self._about = {"languages": sorted(languages), "confinement": confinement.value}
        self._name = f"{socket.gethostname()}:{os.getpid()}"
        self._attempt: leases.Attempt | None = None
        self.trouble = ""

    def play_next(self) -> bool:
        """Returns whether a match was played to its end."""
        if self.trouble and not self._host_works():
            return False
        attempt = self._attempt = leases.claim(self._languages)
        if attempt is None:
            return False
        try:
            if not leases.finish(attempt, self._runner.play(*seating(attempt.match_id))):
                logger.info("Match %d: the result came too late, and was dropped.", attempt.match_id)
            return True
        except runner.HostFailure as failure:
            if self._host_works():
                leases.give_up(attempt, f"{self._name}: {failure}")
            else:
                leases.hand_back(attempt)
        except (InterfaceError, OperationalError) as error:
            error.add_note(f"Match {attempt.match_id} will be played again.")
            raise
        except Exception:  # A fault of ours must not leave the match running, or go unseen.
            leases.give_up(attempt, f"{self._name}: {traceback.format_exc()}")
        finally:
            self._attempt = None
        return False

    def _host_works(self) -> bool:
        before, self.trouble = self.trouble, self._runner.trouble() or ""
        if self.trouble and not before:
            logger.error("Worker %s takes no matches until this is mended. %s", self._name, self.trouble)
        elif before and not self.trouble:
            logger.info("Worker %s takes matches again.", self._name)
        return not self.trouble

    def beat(self) -> None:
        """Renews the lease, if there is one, and this worker's presence."""
        if attempt := self._attempt:
            leases.renew(attempt)
        fields = {"seen_at": Now(), "trouble": self.trouble, **self._about}
        if not Worker.objects.filter(name=self._name).update(**fields):
            Worker.objects.filter(seen_at__lt=Now() - timedelta(hours=1)).delete()
            Worker.objects.create(name=self._name, **fields)

    def keep_beating(self) -> None:
        threading.Thread(target=self._beat_for_ever, daemon=True, name="heartbeat").start()

    def _beat_for_ever(self) -> None:
        while True:
            try:
                self.beat()
            except DatabaseError:
                connection.close()  # The next beat connects afresh. The scheduler reports the outage.
            time.sleep(leases.lease().total_seconds() / BEATS_A_LEASE)


def seating(match_id: int) -> tuple[runner.Deal, list[runner.Entrant]]:
    seats: list[Any] = list(Deal.objects.raw(_DEAL_FOR_EACH_SEAT, [match_id]))
    entrants = [
        runner.Entrant(
            seat.name,
            seat.source_id,
            partial(_bundle, seat.source_id),
            validated=seat.status == Submission.Status.READY,
        )
        for seat in seats
    ]
    deal: Deal = seats[0]
    return runner.Deal(deal.engine, deal.rules, deal.component_set, deal.clock, int(deal.seed, 16)), entrants


def _bundle(source: str) -> Bundle:
    return Source.objects.get(hash=source).bundle()
