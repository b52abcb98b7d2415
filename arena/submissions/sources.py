"""Storing and reading the packed files of uploads.

Archives travel to and from Postgres in binary. Django would write them into the SQL as hexadecimal text,
which takes over ten times their size in memory.
"""

from django.db import connection
from psycopg import Cursor

from arena.refusals import Gone
from arena.submissions.models import Submission

# This locks the row even if it is whole, so that the sweeper cannot empty it before the upload commits.
_STORE = """
INSERT INTO submissions_source AS source (hash, archive) VALUES (%s, %b)
ON CONFLICT (hash) DO UPDATE SET archive = EXCLUDED.archive WHERE octet_length(source.archive) = 0
"""


def store(content_hash: str, archive: bytes) -> None:
    _execute(_STORE, content_hash, archive)


def download(submission: Submission) -> bytes:
    """A zip of its files, which can be uploaded again."""
    if submission.status == Submission.Status.DELETED:
        raise Gone(
            "submission", f"The files of {submission} were deleted to free storage, or with their account."
        )
    return _execute("SELECT archive FROM submissions_source WHERE hash = %s", submission.source_id)


def _execute(statement: str, *values: object) -> bytes:
    connection.ensure_connection()
    with connection.wrap_database_errors, Cursor[tuple[bytes]](connection.connection) as cursor:
        cursor.execute(statement, values, binary=True)
        return next(cursor)[0] if cursor.description else b""
