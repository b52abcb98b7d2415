"""The progress bar of a local series, on standard error."""

import sys
from collections.abc import Iterable

from tqdm import tqdm

from engines import Json


def progress(records: Iterable[Json], total: int) -> "tqdm[Json]":
    tqdm.monitor_interval = 0  # Its thread would be running when the jobs fork.
    pace = 0.1 if sys.stderr.isatty() else 10  # Seldom off a terminal, so as not to flood a log.
    return tqdm(records, total=total, unit="match", leave=False, mininterval=pace)
