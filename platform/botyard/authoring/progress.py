"""The progress of a local series, on standard error: a bar, or a table that is redrawn."""

import os
import sys
import time
from collections.abc import Callable, Iterable

from tqdm import tqdm

from engines import Json


def progress(records: Iterable[Json], total: int | None) -> "tqdm[Json]":
    tqdm.monitor_interval = 0  # tqdm's monitor thread must not be running when the jobs fork.
    pace = 0.1 if sys.stderr.isatty() else 10  # A log file gets few updates.
    return tqdm(records, total=total, unit="match", leave=False, mininterval=pace)


class LiveTable:
    """Redraws a table in its place on a terminal, and erases it at the end. A log file gets a few copies."""

    def __init__(self, draw: Callable[[], str]) -> None:
        self._draw = draw
        self._terminal = sys.stderr.isatty()
        self._pause = 0.5 if self._terminal else 30
        self._due = 0 if self._terminal else time.monotonic() + self._pause
        self._lines = 0

    def update(self) -> None:
        if time.monotonic() < self._due:
            return
        began = time.process_time()
        lines = self._draw().split("\n")
        if self._terminal:  # A line that wrapped or scrolled away could not be erased.
            size = os.get_terminal_size(sys.stderr.fileno())
            lines = [line[: (size.columns or 80) - 1] for line in lines[: (size.lines or 24) - 1]]
        self._replace(lines)
        # A large league is slow to rank, so it is redrawn less often, to leave the CPU to its matches.
        self._due = time.monotonic() + max(self._pause, 30 * (time.process_time() - began))

    def close(self) -> None:
        self._replace([])

    def _replace(self, lines: list[str]) -> None:
        erase = f"\x1b[{self._lines}F\x1b[J" if self._terminal and self._lines else ""
        print(erase + "".join(f"{line}\n" for line in lines), end="", file=sys.stderr, flush=True)
        self._lines = len(lines)
