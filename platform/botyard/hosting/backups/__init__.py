"""Saves a site's database in one file, and restores it.

A backup holds rows and no SQL. The migrations that it names create the database tables. It therefore works
with any version of Postgres, needs no `pg_dump`, and cannot make a restore run code from the file.
"""
