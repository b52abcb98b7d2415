"""Run the web server alone."""

import argparse
from typing import Any
from wsgiref.types import WSGIApplication

from django.db import connections
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication

from botyard.hosting import listening
from botyard.hosting.database import database
from botyard.hosting.games import load_games_and_warn
from botyard.processes import bound_to_this_process, usable_cores

MOST_PROCESSES = 4
THREADS = 6


def add_arguments(parser: argparse.ArgumentParser) -> None:
    listening.add_address_arguments(parser)
    parser.add_argument("--socket", type=int, help=argparse.SUPPRESS)  # `up` passes its socket here.


def run(args: argparse.Namespace) -> int:
    descriptor = args.socket
    if descriptor is None:
        listener = listening.listen(args.host, args.port)
        print(f"Listening at {listening.url(listener)}", flush=True)
        descriptor = listener.detach()
    load_games_and_warn()
    with database():
        Server(descriptor).run()
    return 0


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        super().__init__()

    def load_config(self) -> None:
        bind_to_arbiter = bound_to_this_process()
        options: dict[str, Any] = {
            "bind": f"fd://{self.descriptor}",
            "workers": min(usable_cores(), MOST_PROCESSES),
            "worker_class": "gthread",
            "threads": THREADS,
            "preload_app": True,
            "post_fork": lambda arbiter, worker: bind_to_arbiter(),
            "graceful_timeout": 3,
            "control_socket_disable": True,  # Gunicorn would create it in the home folder.
            "loglevel": "warning",
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> WSGIApplication:
        from botyard.wsgi import application

        get_resolver().check()  # Imports every view once, before the fork, and not on each first request.
        connections.close_all()  # Forked processes must not share a database connection.
        return application
