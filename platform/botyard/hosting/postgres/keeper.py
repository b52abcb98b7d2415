"""The process that owns the embedded Postgres: it creates it, restarts it, and stops it when unused."""

import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from botyard.errors import CommandError
from botyard.hosting.postgres import binaries
from botyard.hosting.postgres.cluster import PORT, ROLE, Cluster
from botyard.processes import bound_to_this_process, try_flock

FAST_SHUTDOWN = signal.SIGINT
FALSE_STARTS = 8
LONGEST_LOG = 10_000_000

SERVER_SETTINGS = f"""
# Botyard's settings. Only those who may enter this folder can reach the socket.
listen_addresses = ''
unix_socket_directories = '.'
port = {PORT}
max_connections = 300
log_checkpoints = off
jit = off
# Django writes values into its statements, so logging a failed one could log a password's hash or an upload.
log_min_error_statement = panic
"""


def keep(cluster: Cluster) -> None:
    with cluster.users_lock.open("a") as users, cluster.keeper_lock.open("a") as keeper:
        if not try_flock(keeper):
            return
        if not cluster.folder.exists():
            _create(cluster.folder)
        programs = binaries.find(int((cluster.folder / "PG_VERSION").read_text()))

        false_starts = 0
        while false_starts < FALSE_STARTS:
            started = time.monotonic()
            with _server(programs, cluster.folder) as server:
                while server.poll() is None:
                    if try_flock(users):
                        return
                    _empty_if_too_long(cluster.log)
                    time.sleep(0.1)
            false_starts = false_starts + 1 if server.returncode > 0 and time.monotonic() < started + 5 else 0
            time.sleep(0.1 * false_starts)
        sys.exit(1)


def _empty_if_too_long(log: Path) -> None:
    with suppress(OSError):
        if log.stat().st_size > LONGEST_LOG:
            os.truncate(log, 0)  # Its writers open it for appending, so they continue from the new end.


def _create(folder: Path) -> None:
    """Creates the cluster under a temporary name, so that an interruption leaves no partial cluster."""
    programs = binaries.find(None)
    draft = folder.with_name("postgres.new")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(mode=0o700)
    with _handed_over(draft) as (path, descriptor):
        command = [str(programs / "initdb"), "-D", path, "-U", ROLE, "--auth=trust", "--encoding=UTF8"]
        # C.UTF-8 can change the case of non-ASCII letters, but not every system has it.
        for locale in ("C.UTF-8", "C"):
            initdb = subprocess.run(
                [*command, f"--locale={locale}"],
                pass_fds=[descriptor],
                stdout=subprocess.DEVNULL,
                preexec_fn=bound_to_this_process(),
                **binaries.as_server(),
            )
            if initdb.returncode == 0:
                break
        else:
            sys.exit(1)
    with (draft / "postgresql.conf").open("a") as configuration:
        configuration.write(SERVER_SETTINGS)
    draft.rename(folder)


@contextmanager
def _server(programs: Path, folder: Path) -> Iterator[subprocess.Popen[bytes]]:
    _forget_dead_server(folder)
    with _handed_over(folder) as (path, descriptor):
        server = subprocess.Popen(
            [programs / "postgres", "-D", path],
            pass_fds=[descriptor],
            preexec_fn=bound_to_this_process(FAST_SHUTDOWN),
            **binaries.as_server(),
        )
    try:
        yield server
    finally:
        server.send_signal(FAST_SHUTDOWN)
        server.wait()


@contextmanager
def _handed_over(folder: Path) -> Iterator[tuple[str, int]]:
    """A path by which the server's user reaches the folder, and a descriptor that it must inherit.

    That user may not be allowed through the folders above, such as root's home. A path through the open
    descriptor skips them, so no permission has to change.
    """
    account = binaries.server_account()
    if account and folder.stat().st_uid != account.pw_uid:
        for path in (*folder.rglob("*"), folder):
            os.chown(path, account.pw_uid, account.pw_gid, follow_symlinks=False)
    folder.chmod(0o700)  # Postgres requires this mode, and a restored copy may have lost it.
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        yield (f"/proc/self/fd/{descriptor}" if account else str(folder)), descriptor
    finally:
        os.close(descriptor)


def _forget_dead_server(folder: Path) -> None:
    """Removes a dead server's lock files. Postgres would mistake a zombie or a reused pid for a live one."""
    for lock in (folder / "postmaster.pid", folder / f".s.PGSQL.{PORT}.lock"):
        with suppress(FileNotFoundError, ValueError, psutil.Error):
            holder = psutil.Process(int(lock.read_text().partition("\n")[0]))
            if Path(holder.cwd()) == folder and holder.name() == "postgres":
                continue
        lock.unlink(missing_ok=True)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    try:
        keep(Cluster(Path(sys.argv[1])))
    except (CommandError, OSError) as error:
        sys.exit(str(error))
