"""Lets Ctrl-C end a series between two records, so that a command can print the results so far."""

import signal
import sys
from collections.abc import Generator, Iterator
from contextlib import suppress
from typing import Self

from engines import Json

INTERRUPTED = 130
"""The exit status that shells expect after Ctrl-C."""


class Interruption:
    """Gives a series' records until Ctrl-C, which never cuts short the caller's work on a record.

    A second Ctrl-C stops the command at once.
    """

    def __init__(self, records: Generator[Json]) -> None:
        self._records = records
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
                self._waiting = True
                return None if self.happened else next(self._records, None)
            finally:
                self._waiting = False
        return None

    def _interrupt(self, *_: object) -> None:
        at_once, self.happened = self._waiting or self.happened, True
        if at_once:
            raise KeyboardInterrupt
