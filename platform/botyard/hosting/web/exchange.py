"""Reading one request from its client, and writing its response."""

import asyncio
import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from asgiref.typing import ASGIReceiveCallable, ASGISendCallable, HTTPScope
from django.http import HttpResponse

from botyard.hosting.web import limits
from botyard.hosting.web.connections import Connection
from botyard.hosting.web.spools import Spool

_CLOSE = ("Connection", "close")


class TooLarge(Exception):
    pass


class ClientGone(Exception):
    pass


@dataclass
class Exchange:
    scope: HTTPScope
    receive: ASGIReceiveCallable
    send: ASGISendCallable

    @property
    def connection(self) -> Connection:
        connection: Connection = self.scope["state"]["connection"]
        return connection

    async def read_into(self, body: Spool, most_bytes: int) -> None:
        if int(dict(self.scope["headers"]).get(b"content-length", 0)) > most_bytes:
            raise TooLarge
        while (message := await self.receive())["type"] == "http.request":
            if body.size + len(message["body"]) > most_bytes:
                raise TooLarge
            body.write(message["body"])
            if not message["more_body"]:
                return
        raise ClientGone

    async def wait_for(self, news: asyncio.Future[bool], deadline: float) -> bool:
        """Gives the future's result, or False if the deadline comes or the client leaves first."""
        leaving = asyncio.ensure_future(self.receive())  # After the body, no other message can come.
        either: list[asyncio.Future[Any]] = [news, leaving]
        try:
            await asyncio.wait(
                either, timeout=deadline - time.monotonic(), return_when=asyncio.FIRST_COMPLETED
            )
            return news.done() and news.result()
        finally:
            news.cancel()
            leaving.cancel()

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

    async def refuse(self, refusal: HttpResponse) -> None:
        """Answers at once, and then discards the rest of the request.

        Most clients read nothing until they have sent it all. Closing sooner would show them a broken
        connection in place of the reason.
        """
        length = str(len(refusal.content))
        await self.start(refusal.status_code, [*refusal.items(), ("Content-Length", length), _CLOSE])
        await self.write(refusal.content)
        while self.connection.cycle.more_body:
            if (await self.receive())["type"] != "http.request":
                raise ClientGone
        await self.finish()
