"""A worker process: it reports that it is present, claims a match, plays it and stores the result."""

import logging
import os
import socket
import threading
import time
import traceback
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import Any

from django.db import Error as DatabaseError
from django.db import InterfaceError, OperationalError, connection
from django.db.models import QuerySet
from django.db.models.functions import Now

from arena import runner
from arena.intake import LANGUAGES, Bundle
from arena.matches import games, leases
from arena.matches.models import Deal, Terms, Worker
from arena.matches.replay_check import CheckedGames
from arena.outages import is_lost_race
from arena.runner.languages import LanguageReport, describe_languages
from arena.sandbox import Confinement
from arena.submissions.models import Source, Submission

BEATS_A_LEASE = 6

logger = logging.getLogger(__name__)

# This runs for every match, so it is written in SQL as one quick query.
_DEAL_FOR_EACH_SEAT = """
SELECT deal.*, bot.name, submission.source_id, submission.status, submission.build
FROM matches_match match
JOIN matches_deal deal ON deal.id = match.deal_id
JOIN matches_seat seat ON seat.match_id = match.id
JOIN submissions_submission submission ON submission.id = seat.submission_id
JOIN submissions_bot bot ON bot.id = submission.bot_id
WHERE match.id = %s ORDER BY seat.number
"""


def present_workers() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gt=Now() - leases.lease() * 4 / BEATS_A_LEASE)


def wait_for_next_beat() -> None:
    """Workers beat together, by the clock, since each write wakes the scheduler and outdates cached pages."""
    period = leases.lease().total_seconds() / BEATS_A_LEASE
    time.sleep(period - time.time() % period)


def languages_by_worker() -> list[set[str]]:
    return [set(languages) for languages in present_workers().values_list("languages", flat=True)]


def site_languages() -> list[LanguageReport]:
    """Describes this host's toolchains. While any worker is present, the workers decide what is available."""
    reports, offered = describe_languages(), set[str]().union(*languages_by_worker())
    return [replace(each, available=each.name in offered) for each in reports] if offered else reports


def languages_lacking() -> set[str]:
    """The languages that no present worker can run. It is empty if no worker is present."""
    offered = languages_by_worker()
    return set(LANGUAGES).difference(*offered) if offered else set()


class WorkerProcess:
    """Plays queued matches, one at a time, on a runner that stays warm.

    A host that can play nothing, as when its disk is full, would fail each match in the queue until all were
    set aside. So after a failure the worker checks its host, and takes no match for as long as that fails.
    """

    def __init__(self, warm: runner.Runner, confinement: Confinement, languages: Collection[str]) -> None:
        self._runner = warm
        self._runner_in_use = threading.Lock()
        self._languages = languages
        self._games = CheckedGames(warm)
        self._about: dict[str, object] = {"languages": sorted(languages), "confinement": confinement.value}
        self._name = f"{socket.gethostname()}:{os.getpid()}"
        self._attempt: leases.Attempt | None = None
        self.trouble = ""

    def play_next(self) -> bool:
        """Returns whether a match was played to its end."""
        with self._runner_in_use:
            return self._play_next()

    def _play_next(self) -> bool:
        if self.trouble and not self._host_works():
            return False
        attempt = self._attempt = leases.claim(self._languages, self._games.offered())
        if attempt is None:
            return False
        try:
            return self._play(attempt)
        except runner.HostFailure as failure:
            if self._host_works():
                leases.give_up(attempt, f"{self._name}: {failure}")
            else:
                leases.hand_back(attempt)
        except (InterfaceError, OperationalError) as error:
            if not is_lost_race(error):
                error.add_note(f"Match {attempt.match_id} will be played again.")
                raise
            logger.warning("Match %d lost a race, and will be played again: %s", attempt.match_id, error)
            leases.hand_back(attempt)
        except Exception as error:  # A bug in Botyard must not leave the match running or go unreported.
            leases.give_up(attempt, f"{self._name}: {error!r}\n{traceback.format_exc()}")
        finally:
            self._attempt = None
        return False

    def _play(self, attempt: leases.Attempt) -> bool:
        if not self._games.passes(attempt.game):
            leases.hand_back(attempt)
            return False
        started = time.monotonic()
        try:
            record = self._runner.play(*seating(attempt.match_id))
        except runner.GameFailure as failure:
            error, wasted = f"{self._name}: {failure}", timedelta(seconds=time.monotonic() - started)
            pause = games.pause(attempt.game, f"Match {attempt.match_id} on {error}", wasted)
            # The match waits out the pause twice, so that the game's other matches are tried before it.
            leases.give_up(attempt, error, wait=2 * pause)
            return False
        if self._games.is_edited(attempt.game):  # The match may have been played by code that is unchecked.
            leases.hand_back(attempt)
            return False
        if not leases.finish(attempt, record):
            logger.info("Match %d: the result came too late, and was dropped.", attempt.match_id)
        return True

    def _host_works(self) -> bool:
        before, self.trouble = self.trouble, self._runner.trouble() or ""
        if self.trouble and not before:
            logger.error("Worker %s takes no matches until this is fixed. %s", self._name, self.trouble)
        elif before and not self.trouble:
            logger.info("Worker %s takes matches again.", self._name)
        return not self.trouble

    def beat(self) -> None:
        """Renews the lease, if there is one, and this worker's presence."""
        if attempt := self._attempt:
            leases.renew(attempt)
        fields = {"seen_at": Now(), "trouble": self.trouble, **self._about}
        fields |= {"games": self._games.offered(), "game_problems": self._games.problems()}
        if not Worker.objects.filter(name=self._name).update(**fields):
            Worker.objects.filter(seen_at__lt=Now() - timedelta(hours=1)).delete()
            Worker.objects.create(name=self._name, **fields)

    def check_games(self) -> None:
        """Checks new and edited games now, so that staff learn of a problem even while no match is queued."""
        for game in self._games.due():
            if self._games.is_edited(game):
                games.resume([game])
            with self._runner_in_use, suppress(runner.HostFailure):  # The game's next match will report it.
                self._games.passes(game)

    def keep_beating(self) -> None:
        threading.Thread(target=self._beat_for_ever, daemon=True, name="heartbeat").start()
        threading.Thread(target=self._check_for_ever, daemon=True, name="game checks").start()

    def _check_for_ever(self) -> None:
        while True:
            with suppress(DatabaseError):
                self.check_games()
            connection.close()  # This thread seldom needs one.
            wait_for_next_beat()

    def _beat_for_ever(self) -> None:
        while True:
            try:
                self.beat()
            except DatabaseError:
                connection.close()  # The next beat connects afresh. The scheduler reports the outage.
            wait_for_next_beat()


def seating(match_id: int) -> tuple[runner.Deal, list[runner.Entrant]]:
    seats: list[Any] = list(Deal.objects.raw(_DEAL_FOR_EACH_SEAT, [match_id]))
    entrants = [entrant_for(seat.name, seat.source_id, seat.status, seat.build) for seat in seats]
    return deal_for(seats[0], seats[0].seed), entrants


def deal_for(terms: Terms, seed: str) -> runner.Deal:
    return runner.Deal(terms.engine, terms.rules, terms.component_set, terms.clock, int(seed, 16))


def entrant_for(name: str, source: str, status: str, build: str) -> runner.Entrant:
    """`source`, `status` and `build` are the submission's."""
    validated = status == Submission.Status.READY
    return runner.Entrant(name, source, partial(_bundle, source), validated, build=runner.Build(build))


def _bundle(source: str) -> Bundle:
    return Source.objects.get(hash=source).bundle()
