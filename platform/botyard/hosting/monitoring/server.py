"""Facts from the database server: whether a scheduler is running, and how much disk space the site uses."""

import shutil
from typing import NamedTuple

from django.conf import settings
from django.db import connection

from botyard.hosting.database import SCHEDULER_LOCK

STALLED_AFTER_SECONDS = 30
"""A scheduler queries at least once a second."""

_FACTS = """
SELECT EXISTS (
    SELECT FROM pg_locks JOIN pg_stat_activity USING (pid)
    WHERE locktype = 'advisory' AND classid = %s AND objid = %s AND objsubid = 2 AND granted
        AND datname = current_database()
        -- The time is hidden from another role, and then the lock alone must do.
        AND coalesce(state_change > clock_timestamp() - make_interval(secs => %s), true)
), pg_database_size(current_database())
"""


class Server(NamedTuple):
    scheduler_alive: bool
    database_bytes: int
    free_bytes: int | None
    """Free space on the embedded Postgres's disk. It is None for an external server."""


def server_facts() -> Server:
    with connection.cursor() as cursor:
        cursor.execute(_FACTS, [*SCHEDULER_LOCK, STALLED_AFTER_SECONDS])
        alive, size = cursor.fetchone()
    embedded = settings.BOTYARD_POSTGRES_FOLDER
    return Server(alive, size, shutil.disk_usage(embedded).free if embedded else None)
