"""Runs two actions against each other on Postgres, stopping the first at the points where they could clash.

An action is first traced alone, to learn which rows each of its statements locks. That includes the locks
which no code asks for, such as those of a foreign key's check. Two actions are then overlapped once for each
place where the first can make the second wait. Any deadlock between the two shows in one of those runs.
"""

import re
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from typing import NamedTuple

from django.db import connection

from tests.access.sending import undone

LOCKING = re.compile(r"\b(INSERT|UPDATE|DELETE|FOR SHARE|FOR KEY SHARE)\b")
PATIENCE = 60

# The rows that a process has locked. A lock's strength is how many of the three modes below it blocks, so
# two locks conflict if their strengths add up to four or more.
_LOCKS_OF = """
CREATE FUNCTION pg_temp.locks_of(holder int) RETURNS SETOF text LANGUAGE plpgsql SET lock_timeout = 1 AS $$
DECLARE name text; place tid; mode text;
BEGIN
    FOR name IN SELECT DISTINCT relname FROM pg_locks JOIN pg_class ON oid = relation
        WHERE pid = holder AND relkind = 'r' AND pg_locks.mode LIKE 'Row%'
    LOOP
        FOR place IN EXECUTE format('SELECT ctid FROM %1$I WHERE ctid <> ALL
            (ARRAY(SELECT ctid FROM %1$I FOR UPDATE SKIP LOCKED))', name)
        LOOP
            FOREACH mode IN ARRAY ARRAY['KEY SHARE', 'NO KEY UPDATE', 'UPDATE'] LOOP
                BEGIN
                    EXECUTE format('SELECT FROM %I WHERE ctid = %L FOR %s NOWAIT', name, place, mode);
                EXCEPTION WHEN lock_not_available THEN
                    RETURN NEXT name || place;
                END;
            END LOOP;
        END LOOP;
    END LOOP;
END $$
"""


def query(sql, *values):
    with connection.cursor() as cursor:
        cursor.execute(sql, values or None)
        return [row[0] for row in cursor.fetchall()] if cursor.description else None


class Trace(NamedTuple):
    statements: tuple
    locks: tuple
    """For each statement, and then for the commit, the rows that it locks and how strongly."""

    def stops_against(self, other):
        """The numbers of the statements after which this makes the other wait sooner than before."""
        soonest = len(other.locks)
        for number, locks in enumerate(self.locks[:-1], 1):
            for step, wanted in enumerate(other.locks[:soonest]):
                if any(a + b >= 4 for row, a in locks for same, b in wanted if row == same):
                    soonest = step
                    yield number
                    break


class Session:
    """A thread with a connection of its own."""

    def __init__(self):
        self._thread = ThreadPoolExecutor(1)
        self.start = self._thread.submit
        self.run(query, "SET deadlock_timeout = '50ms'; SET synchronous_commit = off")
        (self.pid,) = self.run(query, "SELECT pg_backend_pid()")

    def run(self, *call):
        return self.start(*call).result(PATIENCE)

    def close(self):
        self.run(lambda: connection.close())
        self._thread.shutdown()


class Overlapper:
    """Its methods need what is in the database to be committed, and leave it as they found it."""

    def __init__(self):
        self._first, self._second = Session(), Session()
        self._second.run(query, _LOCKS_OF)
        tables = connection.introspection.django_table_names(only_existing=True)
        query(";".join(f"CREATE TEMPORARY TABLE kept_{name} AS TABLE {name}" for name in tables))
        self._put_back_by = query("SELECT pg_current_xact_id()::xid")[0]
        # Only rows that were written or deleted since the last time are put back.
        steps = (
            f"""DELETE FROM {name} WHERE age(xmin) < age(since);
            INSERT INTO {name} SELECT * FROM kept_{name} WHERE {key} NOT IN (SELECT {key} FROM {name});"""
            for name, key in _keys_of(tables)
        )
        query(f"""
            CREATE FUNCTION pg_temp.put_back(since xid) RETURNS xid LANGUAGE plpgsql
            SET session_replication_role = replica
            AS $$ BEGIN {"".join(steps)} RETURN pg_current_xact_id()::xid; END $$""")

    def close(self):
        self._first.close()
        self._second.close()
        query("DISCARD TEMP")

    def trace(self, action):
        """Call it before any overlap, since rows are known by their place on disk."""
        (pid,) = query("SELECT pg_backend_pid()")
        statements, held = [], [frozenset()]

        def watch(execute, sql, *rest):
            result = execute(sql, *rest)
            if LOCKING.search(sql):
                statements.append(re.sub(r"'[^']*'", "", sql))
                held.append(self._second.run(_locks_of, pid))
            return result

        with undone():
            with connection.execute_wrapper(watch):
                action()
            query("SET CONSTRAINTS ALL IMMEDIATE")
            held.append(self._second.run(_locks_of, pid))
        return Trace(tuple(statements), tuple(now - held[step] for step, now in enumerate(held[1:])))

    def overlap(self, first, stop, second):
        """Runs `first` up to statement `stop`, then `second` until it waits or ends, and then both on.

        Returns the errors that they raised.
        """
        stopped, go_on, seen = threading.Event(), threading.Event(), []

        def hold(execute, sql, *rest):
            result = execute(sql, *rest)
            if LOCKING.search(sql):
                seen.append(sql)
                if len(seen) == stop:
                    stopped.set()
                    go_on.wait(PATIENCE)
            return result

        def run_first():
            try:
                with connection.execute_wrapper(hold):
                    first()
            finally:
                stopped.set()

        runs = [self._first.start(run_first)]
        stopped.wait(PATIENCE)
        runs.append(self._second.start(second))
        while (
            wait(runs[1:], 0.004).not_done and not query("SELECT pg_blocking_pids(%s)", self._second.pid)[0]
        ):
            pass
        go_on.set()
        errors = [error for run in runs if (error := run.exception(PATIENCE))]
        (self._put_back_by,) = query("SELECT pg_temp.put_back(%s::xid)", self._put_back_by)
        return errors


def _locks_of(pid):
    return frozenset(Counter(query("SELECT pg_temp.locks_of(%s)", pid)).items())


def _keys_of(tables):
    with connection.cursor() as cursor:
        return [(name, connection.introspection.get_primary_key_column(cursor, name)) for name in tables]
