"""Using the embedded Postgres, which runs for as long as any process needs it.

Each process that uses the server holds a shared lock on `postgres-users.lock`. A small separate process, the
keeper, owns the server and stops it once it can take that lock exclusively. So commands and `up` may start
and stop in any order, and a process that is killed releases its lock too.
"""

import fcntl
import hashlib
import os
import re
import shutil
import stat
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from botyard.errors import CommandError
from botyard.processes import child_environment, python_module, try_flock

ROLE = "botyard"
PORT = "5432"  # No TCP port is opened. The number is part of the socket's file name.
LONGEST_SOCKET_FOLDER = 88  # A socket's whole path must fit in 104 bytes on macOS, and 108 on Linux.
ROOM_TO_START = 64 << 20
PATIENCE_SECONDS = 300  # Recovery after a crash can be slow.


class Cluster:
    def __init__(self, data: Path) -> None:
        self.data = data
        self.folder = data / "postgres"
        self.log = data / "postgres.log"
        self.users_lock = data / "postgres-users.lock"
        self.keeper_lock = data / "postgres-keeper.lock"
        self._keeper: subprocess.Popen[bytes] | None = None

    def address(self) -> dict[str, str]:
        """libpq's parameters for connecting."""
        host = str(self._socket_folder())
        return {"host": host, "port": PORT, "user": ROLE, "dbname": "postgres"}

    @contextmanager
    def running(self) -> Iterator[None]:
        """The server accepts connections in this block. The last process to leave waits for it to stop."""
        # Root is refused too, since it would give the files to the server's user and lock their owner out.
        if self.users_lock.exists() and self.users_lock.stat().st_uid != os.geteuid():
            raise CommandError(f"{self.data} holds another user's site. Run this command as that user.")
        try:
            with self.users_lock.open("a") as users:
                fcntl.flock(users, fcntl.LOCK_SH)
                self._wait_until_ready()
                yield
        finally:
            self._wait_until_stopped()

    def revive(self) -> None:
        """Start a keeper if there is none. Call it inside `running()`."""
        starting = self._keeper is not None and self._keeper.poll() is None
        if starting or _is_locked(self.keeper_lock, fcntl.LOCK_SH):
            return
        with self.log.open("a") as log:
            self._keeper = subprocess.Popen(
                [*python_module("botyard.hosting.postgres.keeper"), str(self.data)],
                env=child_environment(),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,  # Ctrl-C must not reach the keeper, which other processes may need.
            )

    def _wait_until_ready(self) -> None:
        from psycopg import conninfo, pq  # The keeper imports this module, and stays small without psycopg.

        address = conninfo.make_conninfo("", connect_timeout=5, **self.address()).encode()
        deadline = time.monotonic() + PATIENCE_SECONDS
        self._keeper = None
        while time.monotonic() < deadline:
            self.revive()
            # A server without a keeper is shutting down, even if it still answers.
            if _is_locked(self.keeper_lock, fcntl.LOCK_SH) and pq.PGconn.ping(address) == pq.Ping.OK:
                return
            time.sleep(0.05)
            if self._keeper and self._keeper.poll():
                break
        # On a full disk, the log cannot give the cause.
        if shutil.disk_usage(self.data).free < ROOM_TO_START:
            raise CommandError(f"The disk that holds {self.data} is full. Make room, then try again.")
        raise CommandError(f"Postgres did not start: {self._cause_of_failure()}. Its log is {self.log}")

    def _cause_of_failure(self) -> str:
        """Finds why the server failed to start: the last line of its log that is not routine."""
        for line in reversed(self.log.read_text(errors="replace").splitlines()):
            if line.strip() and not re.search(r"\] (LOG|DETAIL|HINT|CONTEXT): |^\s|^initdb: removing", line):
                return line.rpartition("FATAL:")[2].strip().rstrip(".")
        return "no reason given"

    def _wait_until_stopped(self) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while _is_locked(self.keeper_lock, fcntl.LOCK_SH) and time.monotonic() < deadline:
            if _is_locked(self.users_lock, fcntl.LOCK_EX) and not _is_locked(self.users_lock, fcntl.LOCK_SH):
                return  # The lock is held and shared, so the server has other users.
            time.sleep(0.02)
        if self._keeper:
            with suppress(subprocess.TimeoutExpired):
                self._keeper.wait(1)

    def _socket_folder(self) -> Path:
        """The cluster's own folder, or a short link to it if libpq cannot use that path."""
        path = os.fsencode(self.folder)
        if len(path) <= LONGEST_SOCKET_FOLDER and b"," not in path and path.isascii():
            return self.folder
        links = Path(f"/tmp/botyard-{os.geteuid()}")
        links.mkdir(mode=0o700, exist_ok=True)
        found = links.lstat()
        if found.st_uid != os.geteuid() or not stat.S_ISDIR(found.st_mode) or found.st_mode & 0o022:
            raise CommandError(f"{links} is not yours alone. Remove it, or use a shorter BOTYARD_DATA.")
        link = links / hashlib.sha256(path).hexdigest()[:16]
        with suppress(FileExistsError):
            link.symlink_to(self.folder)
        return link


def _is_locked(path: Path, against: int) -> bool:
    try:
        with path.open() as file:
            return not try_flock(file, against)
    except FileNotFoundError:
        return False
