"""Lets the web processes of one host take turns to render a page, and hand each other the result."""

import fcntl
import mmap
import pickle
import struct
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from tempfile import TemporaryFile
from threading import Lock
from typing import Generic, TypeVar
from zlib import crc32

T = TypeVar("T")

PLACES, PLACE_BYTES = 64, 512 * 1024
PATIENCE_SECONDS = 1.0
"""How long to wait for another process's turn to end. That process may be frozen."""
_HEAD = struct.Struct("32sII")  # The key, then the value's size and checksum.


class Shelf(Generic[T]):
    """It is shared with the processes that are forked after it is made. A key is a SHA-256 digest.

    Each key has one place, where it replaces what was there. A value that does not fit is not kept.
    """

    def __init__(self) -> None:
        self._memory = mmap.mmap(-1, PLACES * PLACE_BYTES)
        self._thread_locks = [Lock() for _ in range(PLACES)]
        # Each byte of this file is a lock, which the kernel frees if its process dies.
        self._process_locks = TemporaryFile()  # noqa: SIM115

    @contextmanager
    def turn(self, key: bytes) -> Iterator[None]:
        place = key[0] % PLACES
        with self._thread_locks[place]:
            deadline = time.monotonic() + PATIENCE_SECONDS
            while not self._lock(place) and time.monotonic() < deadline:
                time.sleep(0.01)
            try:
                yield
            finally:
                fcntl.lockf(self._process_locks, fcntl.LOCK_UN, 1, place)

    def get(self, key: bytes) -> T | None:
        """The checksum tells a value that is only partly written."""
        start = key[0] % PLACES * PLACE_BYTES
        held, size, checksum = _HEAD.unpack_from(self._memory, start)
        data = self._memory[start + _HEAD.size : start + _HEAD.size + size] if held == key else b""
        return pickle.loads(data) if data and crc32(key + data) == checksum else None

    def keep(self, key: bytes, value: T) -> None:
        start, data = key[0] % PLACES * PLACE_BYTES, pickle.dumps(value)
        if (size := _HEAD.size + len(data)) <= PLACE_BYTES:
            self._memory[start : start + size] = _HEAD.pack(key, len(data), crc32(key + data)) + data

    def clear(self) -> None:
        for place in range(PLACES):
            _HEAD.pack_into(self._memory, place * PLACE_BYTES, b"", 0, 0)

    def _lock(self, place: int) -> bool:
        with suppress(OSError):
            fcntl.lockf(self._process_locks, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, place)
            return True
        return False
