"""A site's database as one file, and back again.

A backup holds rows and no SQL: the migrations that it names make the tables. So it moves between any versions
of Postgres with no `pg_dump` to match them, and restoring one runs nothing that the file supplies.
"""
