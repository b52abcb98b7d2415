"""The live worker: one process that gives many live matches their bots' moves, in turn.

It needs no lease. Each move is appended by a conditional update, so two workers that had the same match
could only waste time. A match names its worker just so that the others leave it alone.
"""

import logging
import os
import socket
import threading
import time
import traceback
from collections.abc import Callable, Collection
from contextlib import suppress
from datetime import timedelta
from functools import cached_property
from typing import Any

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import InterfaceError, OperationalError, connection
from django.db.models import Func, IntegerField, Q, QuerySet
from django.db.models.functions import Now

from arena.live.limits import SLEEP_AFTER
from arena.live.models import TOPIC_PREFIX, LiveMatch, LiveWorker, playing
from arena.live.queries import present_workers, with_seats
from arena.live.warm import Outdated, WarmMatch
from arena.long_polls import CHANNEL
from arena.matches import games
from arena.matches.replay_check import CheckedGames
from arena.matches.workers import wait_for_next_beat
from arena.runner import GameFailure, HostFailure, Runner

SLICE_SECONDS = 0.05
"""After this long a match gives way, between two decisions, to any that has had less time."""
LOOK_EVERY_SECONDS = 1.0
"""Some work falls due with no announcement: another attempt, or the match of a worker that has died."""
LONGEST_WAIT = timedelta(minutes=10)

logger = logging.getLogger(__name__)


class LiveWorkerProcess:
    def __init__(self, runner: Runner, languages: Collection[str]) -> None:
        self._runner = runner
        self._languages = sorted(languages)
        self._games = CheckedGames(runner)
        self._name = f"{socket.gethostname()}:{os.getpid()}"
        self._serving = False
        self._warm: dict[int, WarmMatch] = {}
        self._due: dict[int, float] = {}  # The seconds that each match has had since it fell due.

    def serve(self, should_stop: Callable[[], object]) -> None:
        """Plays whatever falls due until it is told to stop. It waits out the database's absence."""
        self._serving = True
        try:
            while not should_stop():
                try:
                    self._serve_while_connected(should_stop)
                except (InterfaceError, OperationalError) as error:
                    logger.warning("The database failed: %s", str(error).partition("\n")[0])
                    connection.close()
                    self.close()
                    time.sleep(LOOK_EVERY_SECONDS)
        finally:
            self._serving = False
            self.close()

    def _serve_while_connected(self, should_stop: Callable[[], object]) -> None:
        with connection.cursor() as cursor:
            cursor.execute(f"LISTEN {CHANNEL}")
            # If this process froze while storing a match, it would otherwise keep that match locked.
            cursor.execute("SET idle_in_transaction_session_timeout = '10s'")
        look_at = 0.0
        while not should_stop():
            if _news(0 if self._due else look_at - time.monotonic()) or time.monotonic() >= look_at:
                self._look()
                look_at = time.monotonic() + LOOK_EVERY_SECONDS
            if self._due:
                self._take_a_turn()

    def catch_up(self) -> None:
        """Plays all that is due now, and returns."""
        self._look()
        while self._due:
            self._take_a_turn()

    def _look(self) -> None:
        """Claims the due matches that no present worker has, and lets go of those that need no bots."""
        if not (self._warm or self._due or playing().exists()):
            return  # On most sites, most of the time, this cheap query is all that is needed.
        offered, mine = self._games.offered(), set()
        for row in self._own_or_free.all():
            pk, can_play = row["pk"], offered.get(row["game"], 0) >= row["rules"]
            if can_play and (row["worker"] == self._name or self._claim(pk, row["worker"])):
                mine.add(pk)
                if row["ready"]:
                    self._due.setdefault(pk, 0)
        awake_since = time.monotonic() - SLEEP_AFTER.total_seconds()
        asleep = {pk for pk, warm in self._warm.items() if warm.used_at < awake_since}
        for pk in (asleep - self._due.keys()) | ({*self._warm, *self._due} - mine):
            self._let_go(pk)

    @cached_property
    def _own_or_free(self) -> "QuerySet[LiveMatch, Any]":
        """It is built once, since it runs at every move."""
        ready = Q(due=True, retry_at__lte=Now(), languages__contained_by=self._languages)
        nobodys = ~Q(worker__in=present_workers().values("name"))
        rows = playing().filter(Q(worker=self._name) | (ready & nobodys)).annotate(ready=ready)
        return rows.values("pk", "game", "rules", "worker", "ready").order_by("pk")

    def _claim(self, pk: int, last_worker: str) -> bool:
        return playing().filter(pk=pk, worker=last_worker).update(worker=self._name) > 0

    def _take_a_turn(self) -> None:
        pk = self._next()
        try:
            self._advance(pk)
        except Outdated:
            self._end_bots(pk)  # Its next turn starts them again, from the row as it is then.
        except (InterfaceError, OperationalError):
            raise
        except Exception as error:  # One match's failure must not stop the others.
            self._fail(pk, error)

    def _next(self) -> int:
        """The match that has had the least time. While there is no room, none is started."""
        self._make_room(for_another=not self._due.keys() <= self._warm.keys())
        running = [pk for pk in self._warm if pk in self._due]
        can_run = running if running and self._is_full(for_another=True) else list(self._due)
        return min(can_run, key=self._due.__getitem__)

    def _is_full(self, for_another: bool) -> bool:
        too_many = len(self._warm) + for_another > settings.BOTYARD_LIVE_WARM
        return too_many or self._memory_mib() > settings.BOTYARD_LIVE_MEMORY_MIB

    def _memory_mib(self) -> int:
        return sum(warm.memory_kib for warm in list(self._warm.values())) // 1024

    def _make_room(self, for_another: bool) -> None:
        """Puts the matches that have waited longest for a person to sleep."""
        for pk in sorted(self._warm.keys() - self._due.keys(), key=lambda pk: self._warm[pk].used_at):
            if self._is_full(for_another):
                self._let_go(pk)

    def _advance(self, pk: int) -> None:
        began = time.monotonic()
        is_up_to_date = pk in self._warm and self._due[pk] > 0
        if not (is_up_to_date or self._read_row(pk)):
            self._let_go(pk)
        elif (warm := self._warm[pk]).advance(SLICE_SECONDS):
            self._due[pk] += time.monotonic() - began
        elif warm.is_over:
            if self._games.is_edited(warm.live.game):  # It may have been played by code that is unchecked.
                raise Outdated
            warm.finish()
            self._let_go(pk)
        elif warm.rest():
            del self._due[pk]
            self._make_room(for_another=False)
        else:
            self._due[pk] = 0

    def _read_row(self, pk: int) -> bool:
        """Brings the match's bots up to date with it. Returns whether this worker can still play it."""
        rows = playing().filter(pk=pk)
        if (row := (rows if pk in self._warm else with_seats(rows)).first()) is None:
            return False
        if pk in self._warm:
            self._warm[pk].follow(row)
        elif self._games.passes(row.game):
            self._warm[pk] = WarmMatch(self._runner, row)
        return pk in self._warm

    def _fail(self, pk: int, error: Exception) -> None:
        """No bot is blamed. The match is tried again at once, and then after ever longer waits."""
        self._let_go(pk)
        text = str(error) if isinstance(error, HostFailure) else traceback.format_exc()
        logger.warning("Live match %d: %s", pk, text)
        if live := playing().filter(pk=pk).first():
            if isinstance(error, GameFailure):
                games.report(live.game, f"Live match {pk}: {text}")
            wait = min(timedelta(seconds=3 ** min(live.failures, 10) - 1), LONGEST_WAIT)
            stored = text.replace("\0", "").encode(errors="replace").decode()
            live.change(failures=min(live.failures + 1, 1000), error=stored, retry_at=Now() + wait)

    def _end_bots(self, pk: int) -> None:
        if warm := self._warm.pop(pk, None):
            with suppress(HostFailure):
                warm.close()

    def _let_go(self, pk: int) -> None:
        self._end_bots(pk)
        self._due.pop(pk, None)
        LiveMatch.objects.filter(pk=pk, worker=self._name).update(worker="")

    def close(self) -> None:
        """Ends every bot. The matches lose nothing."""
        for pk in list(self._warm):
            self._end_bots(pk)
        self._due.clear()

    def beat(self) -> None:
        """Renews this worker's presence, which lasts only as long as the connection that it is renewed on."""
        fields = {
            "seen_at": Now(),
            "backend": Func(function="pg_backend_pid", output_field=IntegerField()),
            "serving": self._serving,
            "languages": self._languages,
            "games": self._games.offered(),
            "warm": len(self._warm),
            "memory_mib": self._memory_mib(),
        }
        if not LiveWorker.objects.filter(name=self._name).update(**fields):
            LiveWorker.objects.filter(seen_at__lt=Now() - timedelta(hours=1)).delete()
            LiveWorker.objects.create(name=self._name, **fields)

    def keep_beating(self) -> None:
        threading.Thread(target=self._beat_for_ever, daemon=True, name="heartbeat").start()

    def _beat_for_ever(self) -> None:
        while True:
            try:
                self.beat()
            except DatabaseError:
                connection.close()
            wait_for_next_beat()


def _news(seconds: float) -> bool:
    """Waits up to this long for another process to announce a change to any live match."""
    with connection.wrap_database_errors:
        listening = connection.connection
        heard = list(listening.notifies(timeout=max(seconds, 0), stop_after=1))
        own = listening.info.backend_pid
    return any(each.payload.startswith(TOPIC_PREFIX) and each.pid != own for each in heard)
