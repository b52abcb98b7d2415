"""Many matches on this machine's cores, with their records in order."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Generator, Iterable, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, replace
from multiprocessing.sharedctypes import Synchronized
from pathlib import Path
from typing import NamedTuple

from arena.runner.cores import keep_to_own_cores
from arena.runner.failures import GameFailure, HostFailure
from arena.runner.match import Runner
from arena.runner.open_match import Deal, Past
from arena.runner.programs import Entrant
from arena.sandbox import Confinement
from engines import Json

ATTEMPTS = 3


class PlannedMatch(NamedTuple):
    seed: int
    seating: tuple[int, ...]
    """Which entrant sits in each seat."""


@dataclass(frozen=True)
class Series:
    """Matches among some entrants on the terms of `deal`, each with its own seed in place of the deal's."""

    deal: Deal
    entrants: Sequence[Entrant]
    workspace: Path
    confinement: Confinement
    past: Past | None = None
    """The moves that each match starts from."""

    def play(self, matches: Iterable[PlannedMatch], jobs: int) -> Generator[Json]:
        """Each seat of a record also names its `entrant`. Close the generator to stop early."""
        if jobs == 1:
            with Runner(self.workspace, self.confinement) as runner:
                yield from (self.play_one(runner, planned) for planned in matches)
            return

        # Forked, so that the jobs inherit the entrants' files and start at once.
        forking = multiprocessing.get_context("fork")
        pool = ProcessPoolExecutor(jobs, forking, _start_job, (self, forking.Value("i", 0), jobs))
        waiting: deque[Future[Json]] = deque()
        try:
            for planned in matches:
                waiting.append(pool.submit(_play_in_job, planned))
                if len(waiting) >= 4 * jobs:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
        except BrokenProcessPool:
            raise HostFailure("One of the jobs was killed from outside.") from None
        finally:
            pool.shutdown(cancel_futures=True)

    def play_one(self, runner: Runner, planned: PlannedMatch) -> Json:
        deal = replace(self.deal, seed=planned.seed)
        seated = [self.entrants[index] for index in planned.seating]
        for attempt in range(1, ATTEMPTS + 1):
            try:
                record = runner.play(deal, seated, self.past)
                break
            except HostFailure as failure:
                if attempt == ATTEMPTS or isinstance(failure, GameFailure):
                    raise
        for seat, index in zip(record["seats"], planned.seating, strict=True):
            seat["entrant"] = index
            seat.pop("build", None)
        return record


_job: tuple[Series, Runner]
_game_failures: list[GameFailure] = []


def _start_job(series: Series, started: "Synchronized[int]", jobs: int) -> None:
    global _job
    with started.get_lock():
        keep_to_own_cores(started.value, jobs)
        started.value += 1
    _job = series, Runner(series.workspace, series.confinement)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _play_in_job(planned: PlannedMatch) -> Json:
    series, runner = _job
    if _game_failures:  # The series is about to stop, and need not wait for the game to hang again.
        raise _game_failures[0]
    try:
        return series.play_one(runner, planned)
    except GameFailure as failure:
        _game_failures.append(failure)
        raise
