"""Runs Django's WSGI application for uvicorn, so that no thread ever waits for a client.

Django's own ASGI application does not suit. It starts a thread and a database connection for each request,
takes a body of any size, and reads a whole export into memory before sending it.
"""

import asyncio
import logging
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar
from wsgiref.types import WSGIApplication, WSGIEnvironment

from asgiref.typing import ASGIReceiveCallable, ASGISendCallable, HTTPScope

from arena import long_polls
from botyard.hosting.web import limits
from botyard.hosting.web.connections import Connection
from botyard.hosting.web.environ import environ_of
from botyard.hosting.web.exchange import ClientGone, Exchange, TooLarge
from botyard.hosting.web.news import News
from botyard.hosting.web.spools import Disk, NoRoom
from botyard.project import error_pages

log = logging.getLogger(__name__)
T = TypeVar("T")


@dataclass
class Response:
    status: int = 500
    headers: Iterable[tuple[str, str]] = ()
    content: bytes = b""
    stream: Any = None
    """Django's streaming response, if it is one. It is still to be read and closed."""
    topic: str | None = None
    """What the view wants to wait for, if this is a long poll."""


class Gateway:
    def __init__(self, application: WSGIApplication, news: News, most_requests: int, body_bytes: int) -> None:
        self._application = application
        self._news = news
        self._body_bytes = body_bytes
        self._threads = ThreadPoolExecutor(limits.THREADS)
        self._disk = Disk(limits.DISK_BYTES)
        # A request can outlive its connection, so the limit on connections does not bound them.
        self._places = most_requests

    async def __call__(self, scope: HTTPScope, receive: ASGIReceiveCallable, send: ASGISendCallable) -> None:
        exchange = Exchange(scope, receive, send)
        self._places -= 1
        try:
            await self._answer_or_refuse(exchange)
        except ClientGone:
            exchange.connection.drop()
        except Exception:
            log.exception("The answer to %s %r broke off", scope["method"], scope["path"])
            exchange.connection.drop()
        finally:
            self._places += 1

    async def _answer_or_refuse(self, exchange: Exchange) -> None:
        try:
            if self._places < 0:
                raise NoRoom
            response = await self._respond(exchange)
            await (self._send_stream if response.stream else self._send_whole)(exchange, response)
        except TooLarge:
            await exchange.refuse(error_pages.too_large(exchange.scope["path"]))
        except NoRoom:
            await exchange.refuse(error_pages.too_busy(exchange.scope["path"]))

    async def _respond(self, exchange: Exchange) -> Response:
        with self._disk.spool(exchange.connection) as body:
            await exchange.read_into(body, self._body_bytes)
            environ = environ_of(exchange.scope, body)
            deadline = time.monotonic() + long_polls.LONGEST_SECONDS
            while True:
                heard = self._news.heard
                response = await self._in_thread(self._run_django, dict(environ), exchange.connection)
                may_wait = exchange.scope["method"] == "GET" and time.monotonic() < deadline
                if response.topic is None or not may_wait:
                    return response
                if not await exchange.wait_for(self._news.expect(response.topic, heard), deadline):
                    return response

    def _run_django(self, environ: WSGIEnvironment, connection: Connection) -> Response:
        # Nobody needs a page that its visitor gave up waiting for. An upload still counts.
        if connection.is_gone and environ["REQUEST_METHOD"] == "GET":
            raise ClientGone
        response = Response()

        def start_response(status: str, headers: list[tuple[str, str]], exc_info: Any = None, /) -> Any:
            response.status, response.topic = int(status[:3]), dict(headers).get(long_polls.HEADER)
            response.headers = [header for header in headers if header[0] != long_polls.HEADER]

        result: Any = self._application(environ, start_response)
        has_body = environ["REQUEST_METHOD"] != "HEAD" and response.status not in (204, 304)
        if result.streaming and has_body:
            response.stream = result
        else:
            response.content = result.content if has_body else b""
            result.close()
        return response

    async def _send_whole(self, exchange: Exchange, response: Response) -> None:
        with self._disk.spool(exchange.connection) as content:
            content.write(response.content)
            response.content = b""
            content.file.seek(0)
            await exchange.start(response.status, response.headers)
            while block := content.file.read(limits.BLOCK_BYTES):
                await exchange.write(block)
        await exchange.finish()

    async def _send_stream(self, exchange: Exchange, response: Response) -> None:
        """Any thread may make the next block, so a stream must keep no transaction or cursor open."""
        try:
            await exchange.start(response.status, response.headers)
            chunks = iter(response.stream)
            while block := await self._in_thread(_next_block, chunks):
                await exchange.write(block)
        finally:
            await self._in_thread(response.stream.close)
        await exchange.finish()

    async def _in_thread(self, function: Callable[..., T], *arguments: object) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._threads, function, *arguments)


def _next_block(chunks: Iterator[bytes]) -> bytes:
    block = bytearray()
    for chunk in chunks:
        block += chunk
        if len(block) >= limits.BLOCK_BYTES:
            break
    return bytes(block)
