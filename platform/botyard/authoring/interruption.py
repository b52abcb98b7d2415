"""Lets Ctrl-C end a series between two records, so that a command can print the results so far."""

import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Self

from arena.runner import HostFailure
from arena.runner.series import PlannedMatch, Series
from engines import Json

INTERRUPTED = 130
"""The exit status that shells expect after Ctrl-C."""


class Interruption:
    """Gives a series' records until Ctrl-C, which never cuts short the caller's work on a record.

    A second Ctrl-C stops the command at once.
    """

    def __init__(self, series: Series, planned: Iterable[PlannedMatch], jobs: int) -> None:
        self._records = series.play(planned, jobs)
        # An exception in the middle of a process pool's code can leave a lock held, and hang it for good.
        # Ctrl-C also ends the pool's jobs, so the wait for their next record ends by itself.
        self._may_cut_in = jobs == 1
        self._waiting = False
        self.happened = False

    @property
    def status(self) -> int:
        return INTERRUPTED if self.happened else 0

    def __enter__(self) -> Self:
        self._earlier_handler = signal.signal(signal.SIGINT, self._interrupt)
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self._records.close()
        finally:
            signal.signal(signal.SIGINT, self._earlier_handler)
        if self.happened:
            print("\rStopped by Ctrl-C.\n", file=sys.stderr)

    def __iter__(self) -> Iterator[Json]:
        while record := self._next():
            yield record

    def _next(self) -> Json | None:
        with suppress(KeyboardInterrupt):
            try:
                self._waiting = self._may_cut_in
                return None if self.happened else next(self._records, None)
            except HostFailure:
                if not self.happened:
                    raise
            finally:
                self._waiting = False
        return None

    def _interrupt(self, *_: object) -> None:
        at_once, self.happened = self._waiting or self.happened, True
        if at_once:
            raise KeyboardInterrupt
