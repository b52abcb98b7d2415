"""Run the scheduler alone. It queues matches, rates results and takes back expired leases.

Only one scheduler is active on a database. Any others stand by.
"""

import argparse
import logging
import time
from contextlib import suppress

from django.db import InterfaceError, OperationalError, connection

from botyard.hosting.database import (
    SCHEDULER_LOCK,
    LostRace,
    Unreachable,
    database,
    first_line,
    setting_up,
    try_lock,
)
from botyard.hosting.games import load_games_and_warn
from botyard.hosting.supervisor import interrupt_on_signals

log = logging.getLogger(__name__)

BUSY_PAUSE_SECONDS = 0.2
IDLE_PAUSE_SECONDS = 0.5
LONGEST_REST_SECONDS = 6.0
"""Some work falls due with no write to the database, such as a deadline or a match's next attempt.

Workers' heartbeats bring a pass every five seconds, so a shorter rest would only double the passes.
"""
FAILURE_PAUSE_SECONDS = 3.0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pass


def run(args: argparse.Namespace) -> int:
    interrupt_on_signals()
    load_games_and_warn()
    with suppress(KeyboardInterrupt):
        while True:
            try:
                with database():
                    _schedule()
            except LostRace as error:
                log.warning(
                    "The scheduler lost a race: %s. Trying again.", first_line(error.__cause__ or error)
                )
                time.sleep(FAILURE_PAUSE_SECONDS)
            except (Unreachable, InterfaceError, OperationalError) as error:
                log.warning("The database failed: %s. Trying again.", first_line(error.__cause__ or error))
                time.sleep(FAILURE_PAUSE_SECONDS)
    return 0


def _schedule() -> None:
    from botyard.hosting.scheduler import prepare_site, schedule_once

    with setting_up():
        prepare_site()
    while True:
        try:
            seen = write_mark()
            # The lock is lost if the connection drops, so check it before every pass.
            busy = try_lock(SCHEDULER_LOCK) and schedule_once()
        except (InterfaceError, OperationalError):
            raise
        except Exception:
            log.exception("A scheduler pass failed.")
            connection.close()
            time.sleep(FAILURE_PAUSE_SECONDS)
        else:
            if busy:
                time.sleep(BUSY_PAUSE_SECONDS)
            else:
                rest(seen)


def rest(seen: str) -> None:
    """Waits until the database has changed since `seen`. Checking costs far less than a pass."""
    until = time.monotonic() + LONGEST_REST_SECONDS
    time.sleep(IDLE_PAUSE_SECONDS)
    while time.monotonic() < until and write_mark() == seen:
        time.sleep(IDLE_PAUSE_SECONDS)


def write_mark() -> str:
    """A value that changes whenever a transaction that wrote something ends."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_current_snapshot()::text")
        return str(cursor.fetchone()[0])
