"""Runs Django's WSGI application for uvicorn, so that no thread ever waits for a client.

Django's own ASGI application does not suit. It starts a thread and a database connection for each request,
takes a body of any size, and reads a whole export into memory before sending it.
"""

import asyncio
import logging
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar
from wsgiref.types import WSGIApplication, WSGIEnvironment

from asgiref.typing import ASGIReceiveCallable, ASGISendCallable, HTTPScope
from django.http import HttpResponse

from botyard.hosting.web import limits
from botyard.hosting.web.connections import Connection
from botyard.hosting.web.environ import environ_of
from botyard.hosting.web.spools import Disk, NoRoom, Spool
from botyard.project import error_pages

log = logging.getLogger(__name__)
T = TypeVar("T")

_CLOSE = ("Connection", "close")


class TooLarge(Exception):
    pass


class ClientGone(Exception):
    pass


@dataclass
class Response:
    status: int = 500
    headers: Iterable[tuple[str, str]] = ()
    content: bytes = b""
    stream: Any = None
    """Django's streaming response, if it is one. It is still to be read and closed."""


@dataclass
class Exchange:
    """One request and its response, as uvicorn offers them."""

    scope: HTTPScope
    receive: ASGIReceiveCallable
    send: ASGISendCallable

    @property
    def connection(self) -> Connection:
        connection: Connection = self.scope["state"]["connection"]
        return connection

    async def read_into(self, body: Spool) -> None:
        if int(dict(self.scope["headers"]).get(b"content-length", 0)) > limits.BODY_BYTES:
            raise TooLarge
        while (message := await self.receive())["type"] == "http.request":
            if body.size + len(message["body"]) > limits.BODY_BYTES:
                raise TooLarge
            body.write(message["body"])
            if not message["more_body"]:
                return
        raise ClientGone

    async def start(self, status: int, headers: Iterable[tuple[str, str]]) -> None:
        encoded = [(name.encode(), value.strip().encode("latin-1")) for name, value in headers]
        await self.send(
            {"type": "http.response.start", "status": status, "headers": encoded, "trailers": False}
        )

    async def write(self, data: bytes) -> None:
        """Returns once the kernel has taken it all."""
        for start in range(0, len(data), limits.BLOCK_BYTES):
            block = data[start : start + limits.BLOCK_BYTES]
            await self.send({"type": "http.response.body", "body": block, "more_body": True})
            await self.connection.flow.drain()
            if self.connection.is_gone:
                raise ClientGone

    async def finish(self) -> None:
        await self.send({"type": "http.response.body", "body": b"", "more_body": False})


class Gateway:
    def __init__(self, application: WSGIApplication, most_requests: int) -> None:
        self._application = application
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
            await _refuse(exchange, error_pages.too_large(exchange.scope["path"]))
        except NoRoom:
            await _refuse(exchange, error_pages.too_busy(exchange.scope["path"]))

    async def _respond(self, exchange: Exchange) -> Response:
        with self._disk.spool(exchange.connection) as body:
            await exchange.read_into(body)
            return await self._in_thread(self._run_django, environ_of(exchange.scope, body), body.connection)

    def _run_django(self, environ: WSGIEnvironment, connection: Connection) -> Response:
        # Nobody needs a page that its visitor gave up waiting for. An upload still counts.
        if connection.is_gone and environ["REQUEST_METHOD"] == "GET":
            raise ClientGone
        response = Response()

        def start_response(status: str, headers: list[tuple[str, str]], exc_info: Any = None, /) -> Any:
            response.status, response.headers = int(status[:3]), headers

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


async def _refuse(exchange: Exchange, refusal: HttpResponse) -> None:
    """Answers at once, and then discards the rest of the request.

    Most clients read nothing until they have sent it all. Closing sooner would show them a broken connection
    in place of the reason.
    """
    length = str(len(refusal.content))
    await exchange.start(refusal.status_code, [*refusal.items(), ("Content-Length", length), _CLOSE])
    await exchange.write(refusal.content)
    while exchange.connection.cycle.more_body:
        if (await exchange.receive())["type"] != "http.request":
            raise ClientGone
    await exchange.finish()
