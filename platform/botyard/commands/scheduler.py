"""Run the scheduler alone. It queues matches, rates results and takes back expired leases.

Only one scheduler is active on a database. Any others stand by.
"""

import argparse
import logging
import time
from contextlib import suppress

from django.db import InterfaceError, OperationalError, connection

from botyard.database import SCHEDULER_LOCK, Unreachable, database, first_line, setting_up, try_lock
from botyard.supervisor import interrupt_on_signals

log = logging.getLogger(__name__)

BUSY_PAUSE_SECONDS = 0.2
IDLE_PAUSE_SECONDS = 1.0
FAILURE_PAUSE_SECONDS = 3.0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pass


def run(args: argparse.Namespace) -> int:
    interrupt_on_signals()
    with suppress(KeyboardInterrupt):
        while True:
            try:
                with database():
                    _schedule()
            except (Unreachable, InterfaceError, OperationalError) as error:
                log.warning("The database failed: %s. Trying again.", first_line(error.__cause__ or error))
                time.sleep(FAILURE_PAUSE_SECONDS)
    return 0


def _schedule() -> None:
    from botyard.passes import prepare_site, schedule_once

    with setting_up():
        prepare_site()
    while True:
        try:
            # The lock goes with the connection, so ask again before every pass.
            busy = try_lock(SCHEDULER_LOCK) and schedule_once()
        except (InterfaceError, OperationalError):
            raise
        except Exception:
            log.exception("A scheduler pass failed.")
            connection.close()
            time.sleep(FAILURE_PAUSE_SECONDS)
        else:
            time.sleep(BUSY_PAUSE_SECONDS if busy else IDLE_PAUSE_SECONDS)
