"""The progress bar of a local series, on standard error."""

import sys
from collections.abc import Iterable

from tqdm import tqdm

from engines import Json


def progress(records: Iterable[Json], total: int) -> "tqdm[Json]":
    tqdm.monitor_interval = 0  # tqdm's monitor thread must not be running when the jobs fork.
    pace = 0.1 if sys.stderr.isatty() else 10  # A log file gets few updates.
    return tqdm(records, total=total, unit="match", leave=False, mininterval=pace)
