"""The web server's processes: gunicorn forks and restarts them, and each runs uvicorn."""

import asyncio
import signal
import socket
from functools import partial
from types import FrameType
from typing import Any, cast
from wsgiref.types import WSGIApplication

import uvicorn
from django.conf import settings
from django.db import connections
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter
from gunicorn.workers.base import Worker

from botyard.errors import CommandError
from botyard.hosting.listening import BACKLOG
from botyard.hosting.web import limits
from botyard.hosting.web.connections import Connection, among
from botyard.hosting.web.gateway import Gateway
from botyard.hosting.web.news import News
from botyard.processes import bound_to_this_process, lasting_imports, usable_cores

ACCEPTED_AT_ONCE = 16
"""Connections hold files before they are counted, so only a few may be accepted at a time."""
_STOP_SIGNALS = {signal.SIGTERM, signal.SIGINT, signal.SIGQUIT}


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, descriptor: int, body_bytes: int) -> None:
        self.descriptor, self.body_bytes = descriptor, body_bytes
        super().__init__()

    def load_config(self) -> None:
        bind_to_arbiter = bound_to_this_process()
        options: dict[str, Any] = {
            "bind": f"fd://{self.descriptor}",
            "workers": min(usable_cores(), limits.MOST_PROCESSES),
            "worker_class": WebProcess,
            "preload_app": True,
            "post_fork": lambda arbiter, worker: bind_to_arbiter(),
            "graceful_timeout": 30,  # Only a view that is still running is waited for this long.
            "control_socket_disable": True,  # Gunicorn would create it in the home folder.
            "loglevel": "warning",
        }
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> WSGIApplication:
        with lasting_imports():
            from botyard.wsgi import application

            # This imports every view once, before the fork, so the processes share their shelf of pages too.
            get_resolver().check()
        connections.close_all()  # Forked processes must not share a database connection.
        return application

    def run(self) -> None:
        try:
            _Arbiter(self).run()
        except RuntimeError as error:  # This is how gunicorn says that it cannot start.
            raise CommandError(f"The web server cannot start: {error}") from error


class _Arbiter(Arbiter):  # type: ignore[misc]
    def spawn_worker(self) -> Any:
        """A new process would lose a signal that came before it had set its handlers, so signals wait."""
        signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)
        try:
            return super().spawn_worker()
        finally:
            signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)


class WebProcess(Worker):  # type: ignore[misc]
    def run(self) -> None:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)
        limits.give_back_large_buffers()
        _Uvicorn(self).run([listener.sock for listener in self.sockets])

    def handle_quit(self, sig: int, frame: FrameType | None) -> None:
        """gunicorn's own handler would raise SystemExit in the middle of the event loop."""
        self.alive = False


class _Uvicorn(uvicorn.Server):
    def __init__(self, process: WebProcess) -> None:
        self._process = process
        most, stall_seconds = limits.claim_connections(), settings.BOTYARD_STALL_SECONDS
        self._news = News(most_waiting=most // 2)  # Long polls must leave connections for pages.
        protocol = partial(Connection, most_connections=most, stall_seconds=stall_seconds)
        config = uvicorn.Config(
            Gateway(process.wsgi, self._news, most + ACCEPTED_AT_ONCE, process.app.body_bytes),
            interface="asgi3",
            loop="asyncio",
            http=cast(type[asyncio.Protocol], protocol),
            ws="none",
            lifespan="off",
            backlog=ACCEPTED_AT_ONCE,
            timeout_keep_alive=stall_seconds,
            h11_max_incomplete_event_size=limits.HEADER_BYTES,
            proxy_headers=False,  # Django reads them, as BOTYARD_HTTPS and BOTYARD_PROXIES say.
            server_header=False,
            access_log=False,
            log_config=None,
            log_level="error",  # This leaves visitors' malformed requests out of the log.
        )
        super().__init__(config)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        for listener in sockets or ():
            listener.listen(BACKLOG)  # asyncio has just cut the kernel's queue to ACCEPTED_AT_ONCE.

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._news.stop()
        await super().shutdown(sockets)

    async def on_tick(self, counter: int) -> bool:
        """uvicorn calls this ten times a second, and stops if it returns true."""
        if counter % 10 == 0:
            self._process.notify()
            for connection in among(self.server_state.connections):
                connection.drop_if_stalled()
        return await super().on_tick(counter) or not self._process.alive
