"""Telling an outage, which passes, from a fault in the code, and what to say of it."""

import errno
import shutil

from django.conf import settings
from django.db import InterfaceError, OperationalError
from psycopg.errors import DiskFull

LEAST_ROOM = 32 << 20
"""Postgres stops when it cannot make the next 16 MiB file of its log, and needs another to start again."""
RETRY_SECONDS = 10


def is_disk_full(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    if isinstance(error.__cause__, DiskFull):
        return True
    # An embedded Postgres that has stopped for lack of room cannot say so itself.
    embedded = settings.BOTYARD_POSTGRES_FOLDER
    return embedded is not None and embedded.exists() and shutil.disk_usage(embedded).free < LEAST_ROOM


def is_outage(error: BaseException | None) -> bool:
    if isinstance(error, OSError):
        return is_disk_full(error)
    # The driver also calls a value too large for Postgres, class 54, an operational error. It never passes.
    state = getattr(error and error.__cause__, "sqlstate", None) or ""
    return isinstance(error, InterfaceError | OperationalError) and not state.startswith("54")


def explain(outage: BaseException) -> str:
    """For visitors, so it names no host or path."""
    if is_disk_full(outage):
        return "The site's disk is full. Try again when its staff have made room."
    return "The site cannot reach its database. Try again in a moment."
