"""Tells apart three kinds of error: an outage, a transaction that lost a race, and a bug."""

import errno
import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import DatabaseError, InterfaceError, OperationalError
from psycopg import errors

LEAST_ROOM = 32 << 20
"""Postgres stops when it cannot make the next 16 MiB file of its log, and needs another to start again."""
RETRY_SECONDS = 10
LOST_RACE = "Something else changed the same thing at the same moment, so this was not saved. Try again."

logger = logging.getLogger(__name__)

_RACES = (
    errors.DeadlockDetected,
    errors.SerializationFailure,
    errors.LockNotAvailable,
    errors.UniqueViolation,
    errors.ForeignKeyViolation,
)


def is_lost_race(error: BaseException | None) -> bool:
    """Whether a sound database undid a transaction in favour of another. Trying again should work."""
    return isinstance(error, DatabaseError) and isinstance(error.__cause__, _RACES)


def is_disk_full(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    if isinstance(error.__cause__, errors.DiskFull):
        return True
    # An embedded Postgres that has stopped for lack of room cannot say so itself.
    embedded = settings.BOTYARD_POSTGRES_FOLDER
    return embedded is not None and embedded.exists() and shutil.disk_usage(embedded).free < LEAST_ROOM


def is_outage(error: BaseException | None) -> bool:
    if isinstance(error, OSError):
        return is_disk_full(error)
    if is_lost_race(error):
        return False
    # A value too large for Postgres (class 54) is an operational error too, but waiting will not help.
    state = getattr(error and error.__cause__, "sqlstate", None) or ""
    return isinstance(error, InterfaceError | OperationalError) and not state.startswith("54")


def explain(outage: BaseException) -> str:
    """A message for visitors, so it names no host or path."""
    if is_disk_full(outage):
        return "The site's disk is full. Try again when its staff have made room."
    return "The site cannot reach its database. Try again in a moment."


@contextmanager
def carrying_on(job: str) -> Iterator[None]:
    """Logs an error in one of the scheduler's jobs, so that the next can run. An outage is raised."""
    try:
        yield
    except Exception as error:
        if is_lost_race(error):
            logger.warning("%s lost a race, and will be tried again: %s", job, error)
        elif isinstance(error, InterfaceError | OperationalError):
            raise
        else:
            logger.exception("%s could not advance.", job)
