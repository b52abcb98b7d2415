"""Loading a backup into an empty database: all of it, or nothing."""

import shutil
from pathlib import Path
from zipfile import ZipFile

from django.db import DataError, IntegrityError, ProgrammingError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from psycopg import sql

from botyard.errors import CommandError
from botyard.hosting.backups import archive
from botyard.hosting.backups.archive import Manifest
from botyard.hosting.database import first_line, setting_up

_FOREIGN_KEYS = """
SELECT format('ALTER TABLE %%s DROP CONSTRAINT %%I', conrelid::regclass, conname),
    format('ALTER TABLE %%s ADD CONSTRAINT %%I %%s', conrelid::regclass, conname, pg_get_constraintdef(oid))
FROM pg_constraint WHERE contype = 'f' AND conrelid = ANY(%s::regclass[])
"""


def refuse_newer(path: Path, manifest: Manifest) -> None:
    """Refuses a backup from a newer release. It needs Django set up, but no database."""
    if not set(manifest.migrations) <= set(MigrationLoader(None).graph.nodes):
        raise CommandError(f"{path} {archive.NEWER}")


def load(path: Path, manifest: Manifest) -> None:
    """Loads the rows. The database is left at the migrations that the backup was made with."""
    with setting_up():
        if connection.introspection.table_names():
            raise CommandError(
                "This site's database is not empty, and a restore overwrites nothing. "
                "Set BOTYARD_DATA to a new folder, or DATABASE_URL to a new database."
            )
        try:
            with transaction.atomic(), connection.wrap_database_errors:
                _migrate_to(manifest.migrations)
                _fill(path, manifest)
        except (DataError, IntegrityError, ProgrammingError) as error:
            raise CommandError(f"Cannot restore {path}: {first_line(error)}. Nothing was changed.") from error


def _migrate_to(migrations: list[tuple[str, str]]) -> None:
    executor = MigrationExecutor(connection)
    whole = executor.migration_plan(executor.loader.graph.leaf_nodes())
    plan = [(step, False) for step, _ in whole if (step.app_label, step.name) in migrations]
    executor.migrate(migrations, plan)


def _fill(path: Path, manifest: Manifest) -> None:
    cursor = connection.connection.cursor()
    cursor.execute("SET LOCAL statement_timeout = 0; SET CONSTRAINTS ALL IMMEDIATE")
    tables = sql.SQL(", ").join(map(sql.Identifier, manifest.tables))
    # Foreign keys are added back after the load, when one join checks all of their rows.
    foreign_keys = cursor.execute(_FOREIGN_KEYS, [list(manifest.tables)]).fetchall()
    for drop, _ in foreign_keys:
        cursor.execute(drop)
    cursor.execute(sql.SQL("TRUNCATE {}").format(tables))  # A migration may have added rows.
    with ZipFile(path) as file:
        for name, table in manifest.tables.items():
            columns = sql.SQL(", ").join(map(sql.Identifier, table.columns))
            statement = sql.SQL("COPY {} ({}) FROM STDIN").format(sql.Identifier(name), columns)
            with file.open(archive.member(name)) as rows, cursor.copy(statement) as copy:
                shutil.copyfileobj(rows, copy)
    for _, add in foreign_keys:
        cursor.execute(add)
    for sequence, last in manifest.sequences.items():
        cursor.execute("SELECT setval(quote_ident(%s), %s)", [sequence, last])
    cursor.execute(sql.SQL("ANALYZE {}").format(tables))
