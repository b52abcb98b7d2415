"""Copying a running site's tables, all as they stood at one moment."""

from pathlib import Path
from zipfile import ZipFile

from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone
from psycopg import Cursor, sql

from botyard.errors import CommandError
from botyard.hosting.backups import archive
from botyard.hosting.backups.archive import Manifest, Table

LEFT_OUT = {"django_session", "live_liveworker", "matches_worker"}
"""Sessions need the secret key, which a backup does not hold. Workers register again when they start."""
CHUNK_BYTES = 1 << 20

# These settings make the output the same on every server, and lift the time limits for a large site.
_SESSION = """
SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY;
SET LOCAL DateStyle = ISO; SET LOCAL IntervalStyle = postgres; SET LOCAL extra_float_digits = 3;
SET LOCAL statement_timeout = 0
"""
_COLUMNS = """
SELECT attname FROM pg_attribute
WHERE attrelid = quote_ident(%s)::regclass AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
ORDER BY attnum
"""
_SEQUENCES = """
SELECT sequence.relname, pg_sequence_last_value(sequence.oid)
FROM pg_class sequence JOIN pg_depend ON objid = sequence.oid AND classid = 'pg_class'::regclass
WHERE sequence.relkind = 'S' AND refobjid = ANY(%s::regclass[])
"""


def save(path: Path) -> Manifest:
    migrations, tables = _schema()
    with archive.writing(path) as file, transaction.atomic(), connection.wrap_database_errors:
        cursor = connection.connection.cursor()
        cursor.execute(_SESSION)
        # Lock before the snapshot is taken. A table that a migration rewrote after it would look empty.
        names = sql.SQL(", ").join(map(sql.Identifier, tables))
        cursor.execute(sql.SQL("LOCK {} IN ACCESS SHARE MODE").format(names))
        if _schema()[0] != migrations:
            raise CommandError("The site is being upgraded. Try again when that is done.")
        manifest = Manifest(
            format=archive.FORMAT,
            made_at=f"{timezone.now():%Y-%m-%d %H:%M:%S} UTC",
            migrations=migrations,
            tables={table: _copy_out(cursor, table, file) for table in tables},
            sequences={name: last for name, last in cursor.execute(_SEQUENCES, [tables]) if last},
        )
        file.writestr(archive.MANIFEST, manifest.model_dump_json(indent=1))
    return manifest


def _schema() -> tuple[list[tuple[str, str]], list[str]]:
    """Lists the applied migrations and the tables that they made, which may be older than this code."""
    loader = MigrationLoader(connection)
    applied = sorted(loader.applied_migrations)
    if not applied:
        raise CommandError("The database holds no site. Check BOTYARD_DATA and DATABASE_URL.")
    if not set(applied) <= set(loader.graph.nodes):
        raise CommandError(f"The database {archive.NEWER}")
    models = loader.project_state(applied).apps.get_models(include_auto_created=True)
    return applied, sorted({model._meta.db_table for model in models if model._meta.managed} - LEFT_OUT)


def _copy_out(cursor: Cursor[tuple[str]], table: str, file: ZipFile) -> Table:
    columns = [name for (name,) in cursor.execute(_COLUMNS, [table])]
    names = sql.SQL(", ").join(map(sql.Identifier, columns))
    statement = sql.SQL("COPY {} ({}) TO STDOUT").format(sql.Identifier(table), names)
    with file.open(archive.member(table), "w", force_zip64=True) as rows, cursor.copy(statement) as copy:
        chunk = bytearray()
        for row in copy:
            chunk += row
            if len(chunk) > CHUNK_BYTES:
                rows.write(chunk)
                chunk.clear()
        rows.write(chunk)
    return Table(columns=columns, rows=cursor.rowcount)
