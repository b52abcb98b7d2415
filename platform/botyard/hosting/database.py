"""The site's database, for commands: `with database(): ...` works whether or not `up` is running."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import django
from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import (
    IntegrityError,
    InterfaceError,
    NotSupportedError,
    OperationalError,
    ProgrammingError,
    connection,
    connections,
)
from django.db.migrations.executor import MigrationExecutor

from arena.outages import LOST_RACE, is_disk_full, is_lost_race
from botyard.errors import CommandError
from botyard.processes import lasting_imports
from botyard.project import environment

# Advisory locks have two keys. Ours share the first, which spells "boty".
SET_UP_LOCK = (0x626F7479, 1)
SCHEDULER_LOCK = (0x626F7479, 2)

LONGEST_SILENCE = "60s"
"""Postgres disconnects a lock's holder that is idle this long, so a frozen process cannot keep the lock."""
_TRY_LOCK = """
SELECT pg_try_advisory_lock(%s, %s),
    set_config('idle_session_timeout', %s, false),
    set_config('idle_in_transaction_session_timeout', %s, false)
"""


class Unreachable(CommandError):
    """The database does not answer, or can store nothing."""


class LostRace(CommandError):
    """The database is sound, but undid a transaction in favour of another."""


def set_up_django() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "botyard.settings"
    with nullcontext() if apps.ready else lasting_imports():
        django.setup()


@contextmanager
def database(*, migrate: bool = True) -> Iterator[None]:
    """Set Django up on a running, migrated database. Import models inside the block."""
    set_up_django()
    cluster = environment.embedded_postgres(settings.BOTYARD_DATA)
    with cluster.running() if cluster else nullcontext():
        try:
            _connect()
            if migrate:
                bring_up_to_date()
            yield
        except (IntegrityError, InterfaceError, OperationalError) as error:
            if is_lost_race(error):
                raise LostRace(f"{LOST_RACE} Postgres said: {first_line(error)}.") from error
            if isinstance(error, IntegrityError):
                raise
            advice = "Its disk is full: make room" if is_disk_full(error) else "Check that it is running"
            raise Unreachable(
                f"The database failed: {first_line(error)}. {advice}, then try again."
            ) from error
        finally:
            connections.close_all()


def connection_parameters() -> dict[str, Any]:
    """Gives the arguments with which psycopg connects as Django does."""
    parameters = connection.get_connection_params()
    return {name: value for name, value in parameters.items() if name not in ("context", "cursor_factory")}


def first_line(error: BaseException) -> str:
    return " ".join(str(error).partition("\n")[0].split()).rstrip(".")


def _connect() -> None:
    try:
        connection.ensure_connection()
    except OperationalError as error:
        where = "DATABASE_URL" if os.environ.get("DATABASE_URL") else settings.BOTYARD_DATA / "postgres.log"
        raise Unreachable(f"Cannot reach the database: {first_line(error)}. Check {where}.") from error
    except NotSupportedError as error:  # The server is too old.
        raise CommandError(f"Cannot use the database: {first_line(error)}.") from error
    if (encoding := connection.connection.info.parameter_status("server_encoding")) != "UTF8":
        raise CommandError(f"The database's encoding is {encoding}. Create it with ENCODING 'UTF8'.")


def bring_up_to_date() -> None:
    executor = MigrationExecutor(connection)
    if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return
    with setting_up():
        try:
            call_command("migrate", interactive=False, verbosity=0)
        except ProgrammingError as error:
            raise CommandError(f"Cannot migrate the database: {first_line(error)}.") from error


@contextmanager
def setting_up() -> Iterator[None]:
    """Holds a lock, so that only one process on any host sets this database up at a time."""
    # Poll for the lock, because waiting inside a query would block a CREATE INDEX CONCURRENTLY for ever.
    while not try_lock(SET_UP_LOCK):
        time.sleep(0.1)
    try:
        yield
    finally:
        connection.close()  # This releases the lock.


def try_lock(lock: tuple[int, int]) -> bool:
    """Whether this connection holds the advisory lock, taking it if it is free. Closing releases it."""
    with connection.cursor() as cursor:
        cursor.execute(_TRY_LOCK, [*lock, LONGEST_SILENCE, LONGEST_SILENCE])
        return bool(cursor.fetchone()[0])
