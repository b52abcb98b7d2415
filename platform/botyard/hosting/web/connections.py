"""A client's connection. uvicorn times only the pause between requests, so the other deadlines are here."""

import asyncio
import socket
import struct
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol

from botyard.hosting.web import limits

_SHUTDOWN_SECONDS = 2
_RESET_ON_CLOSE = struct.pack("ii", 1, 0)
# Some builds of Python, such as conda's, lack the name of this option. Its number on Linux is 25.
_TCP_NOTSENT_LOWAT = getattr(socket, "TCP_NOTSENT_LOWAT", 25)


class Connection(H11Protocol):
    """A connection that measures how long its client has kept it waiting.

    That time starts again when a request begins, when enough of one has arrived, and when the client has
    taken a block of the response. So a byte now and then gains nothing.
    """

    def __init__(self, *args: Any, most_connections: int, stall_seconds: int, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.app_state = {"connection": self}  # The gateway finds it in the request's scope.
        self._most_connections = most_connections
        self._stall_seconds = stall_seconds
        self._between_requests = True
        self._note_progress()

    @property
    def is_gone(self) -> bool:
        return self.transport.is_closing()

    def seconds_stalled(self) -> float:
        """Zero while it is the client that waits for the server."""
        awaits_client = self.flow.write_paused or self._awaits_request()
        return time.monotonic() - self._last_progress if awaits_client else 0

    def drop_if_stalled(self) -> None:
        if self.seconds_stalled() > self._stall_seconds:
            self.drop()

    def drop(self) -> None:
        """A response that is cut off ends in a reset, so that no client can take it for a whole one."""
        if self.flow.write_paused or self.conn.our_state is h11.SEND_BODY:
            self._set_option(socket.SOL_SOCKET, socket.SO_LINGER, _RESET_ON_CLOSE)
        self._abandon_request()
        self.connections.discard(self)
        self.transport.abort()

    def _drop_unless_a_view_runs(self) -> None:
        """A server that is stopping does not wait for clients, but it does send the answers that it owes."""
        if self.conn.our_state is h11.SEND_RESPONSE and not self._awaits_request() and not self.is_gone:
            self.loop.call_later(_SHUTDOWN_SECONDS, self._drop_unless_a_view_runs)
        else:
            self.drop()

    def _awaits_request(self) -> bool:
        return self.conn.their_state in (h11.IDLE, h11.SEND_BODY)

    def _abandon_request(self) -> None:
        if self.cycle:
            self.cycle.disconnected = True

    def _note_progress(self) -> None:
        self._last_progress = time.monotonic()
        self._bytes_since_progress = 0

    def _set_option(self, level: int, option: int, value: int | bytes) -> None:
        with suppress(OSError):  # The client may have gone already.
            self.transport.get_extra_info("socket").setsockopt(level, option, value)

    # asyncio and uvicorn call the rest.

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._set_option(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        # The kernel would otherwise hold megabytes for each client, and hide whether it is reading.
        self._set_option(socket.IPPROTO_TCP, _TCP_NOTSENT_LOWAT, limits.BLOCK_BYTES)
        transport.set_write_buffer_limits(high=0)
        transport.max_size = limits.BLOCK_BYTES  # type: ignore[attr-defined]
        if len(self.connections) > self._most_connections:
            max(among(self.connections), key=Connection.seconds_stalled).drop()

    def data_received(self, data: bytes) -> None:
        self._bytes_since_progress += len(data)
        enough = self._bytes_since_progress >= limits.SLOWEST_BYTES_PER_SECOND * self._stall_seconds
        if (enough or self._between_requests) and not self.flow.write_paused:
            self._note_progress()
        self._between_requests = False
        super().data_received(data)
        # h11 sets no limit on requests that are sent ahead of the answer to this one.
        if not self._awaits_request() and len(self.conn.trailing_data[0]) > limits.BLOCK_BYTES:
            self.drop()

    def pause_writing(self) -> None:
        self._note_progress()
        super().pause_writing()

    def resume_writing(self) -> None:
        self._note_progress()
        super().resume_writing()

    def on_response_complete(self) -> None:
        self._note_progress()
        self._between_requests = True
        super().on_response_complete()

    def send_400_response(self, msg: str) -> None:
        unanswered = self.conn.our_state is h11.SEND_RESPONSE and self.scope["method"] != "HEAD"
        if unanswered or self.conn.our_state is h11.IDLE:
            self._abandon_request()
            super().send_400_response(msg)
        else:
            self.drop()

    def shutdown(self) -> None:
        self.loop.call_later(_SHUTDOWN_SECONDS, self._drop_unless_a_view_runs)
        if not self.is_gone:
            super().shutdown()


def among(protocols: Iterable[object]) -> list[Connection]:
    """A copy of uvicorn's set of connections, which dropping one would change."""
    return [each for each in protocols if isinstance(each, Connection)]
