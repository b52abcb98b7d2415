"""Bodies that wait for a slow client: in memory if they are small, and otherwise in temporary files."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from tempfile import SpooledTemporaryFile

from botyard.hosting.web import limits
from botyard.hosting.web.connections import Connection

GIVES_WAY_AFTER_SECONDS = 2
"""When the disk allowance runs out, a client that has stalled for this long loses its share to the others."""


class NoRoom(Exception):
    pass


class Spool:
    def __init__(self, disk: "Disk", connection: Connection) -> None:
        self.file = SpooledTemporaryFile(limits.BLOCK_BYTES)  # noqa: SIM115
        self.size = 0
        self.connection = connection
        self._disk = disk

    def write(self, data: bytes) -> None:
        self.size += len(data)
        if self.size > limits.BLOCK_BYTES:
            self._disk.charge(self)
        try:
            self.file.write(data)
            self.file.flush()
        except OSError as error:
            raise NoRoom from error


class Disk:
    """One process's allowance of temporary files. Only the event loop's thread may use it."""

    def __init__(self, allowance: int) -> None:
        self._allowance = allowance
        self._charged: dict[Spool, int] = {}
        self._used = 0

    @contextmanager
    def spool(self, connection: Connection) -> Iterator[Spool]:
        spool = Spool(self, connection)
        try:
            yield spool
        finally:
            self._refund(spool)
            with suppress(OSError):  # On a full disk, closing tries the failed write again.
                spool.file.close()

    def charge(self, spool: Spool) -> None:
        """Counts the spool at its present size, or raises NoRoom."""
        self._refund(spool)
        while self._used + spool.size > self._allowance:
            slowest = max(self._charged, key=lambda other: other.connection.seconds_stalled(), default=None)
            if slowest is None or slowest.connection.seconds_stalled() < GIVES_WAY_AFTER_SECONDS:
                raise NoRoom
            slowest.connection.drop()
            self._refund(slowest)
        self._charged[spool] = spool.size
        self._used += spool.size

    def _refund(self, spool: Spool) -> None:
        self._used -= self._charged.pop(spool, 0)
