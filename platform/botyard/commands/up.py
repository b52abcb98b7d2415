"""Run the whole site: Postgres, the web server, the workers and the scheduler.

Data lives in BOTYARD_DATA. DATABASE_URL and CELERY_BROKER_URL replace the embedded database and broker.
Ctrl-C stops everything.
"""

import argparse
import os
import shlex
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from botyard.cli import program
from botyard.errors import CommandError
from botyard.hosting import listening, preflight
from botyard.hosting.database import database, setting_up
from botyard.hosting.games import load_games_and_warn
from botyard.hosting.supervisor import Child, interrupt_on_signals, stopping
from botyard.processes import python_module, try_flock
from botyard.project import environment


def add_arguments(parser: argparse.ArgumentParser) -> None:
    listening.add_address_arguments(parser)
    preflight.add_worker_arguments(parser)


def run(args: argparse.Namespace) -> int:
    interrupt_on_signals()
    data = environment.data_folder()
    with suppress(KeyboardInterrupt), _only_up(data), listening.listen(args.host, args.port) as listener:
        if args.workers:
            preflight.check_sandbox(no_sandbox=args.no_sandbox)
        load_games_and_warn(for_children_too=True)
        with database():
            from botyard.hosting.scheduler import prepare_site

            preflight.check_broker()
            with setting_up():
                prepare_site()
            _supervise(_children(listener, args.workers), listener, data)
    return 0


@contextmanager
def _only_up(data: Path) -> Iterator[None]:
    with (data / "up.lock").open("a+") as lock:
        if not try_flock(lock):
            lock.seek(0)
            raise CommandError(
                f"Botyard is already running on {data} (process {lock.read()}). "
                "Stop it, or set BOTYARD_DATA to another folder."
            )
        lock.truncate(0)
        print(os.getpid(), end="", file=lock, flush=True)
        yield


def _children(listener: socket.socket, workers: int) -> list[Child]:
    botyard = python_module("botyard")
    # This process owns the socket, so a request made while the web server restarts waits for it.
    children = [
        Child("web server", [*botyard, "web", f"--socket={listener.fileno()}"], [listener.fileno()]),
        Child("scheduler", [*botyard, "scheduler"]),
    ]
    if workers:
        children.append(Child("worker", [*botyard, "worker", f"--workers={workers}"]))
        children.append(Child("live worker", [*botyard, "worker", "--live"]))
    return children


def _supervise(children: list[Child], listener: socket.socket, data: Path) -> None:
    postgres = environment.embedded_postgres(data)
    announced = False
    with stopping(children):
        while True:
            for child in children:
                child.tend()
            if postgres:
                postgres.revive()
            if not announced and listening.is_healthy(listener):
                print(_welcome(listener, data), flush=True)
                announced = True
            time.sleep(0.25)


def _welcome(listener: socket.socket, data: Path) -> str:
    reach = " and is open to other machines" if listening.is_public(listener) else ""
    variables = f"BOTYARD_DATA={shlex.quote(str(data))} " if os.environ.get("BOTYARD_DATA") else ""
    same = " with the same DATABASE_URL" if os.environ.get("DATABASE_URL") else ""
    return (
        f"Botyard is running at {listening.url(listener)}{reach}\n"
        f"Its data is in {data}\n"
        f"To become its admin, run{same}: {variables}{program()} createsuperuser\n"
        "Ctrl-C stops it."
    )
