"""A cache that is bounded in bytes. Django's own bounds only the number of entries."""

from collections import OrderedDict
from collections.abc import Hashable
from threading import Lock
from typing import Generic, TypeVar

T = TypeVar("T")

ENTRY_BYTES = 2048
"""What an entry is counted as taking besides its content: its key, its headers and Python's overhead."""


class Memory(Generic[T]):
    """When it is full, it forgets what was used least recently. Threads may share it.

    >>> memory = Memory(most_bytes=10_000)
    >>> for key in "abc":
    ...     memory.keep(key, key.upper(), size=2500)
    >>> [memory.get(key) for key in "abc"]
    [None, 'B', 'C']
    """

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes, self._bytes = most_bytes, 0
        self._entries: OrderedDict[Hashable, tuple[T, int]] = OrderedDict()
        self._lock = Lock()

    def get(self, key: Hashable) -> T | None:
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def keep(self, key: Hashable, value: T, size: int = 0) -> None:
        with self._lock:
            if key in self._entries:
                self._bytes -= self._entries.pop(key)[1]
            self._entries[key] = value, size + ENTRY_BYTES
            self._bytes += size + ENTRY_BYTES
            while self._bytes > self._most_bytes:
                self._bytes -= self._entries.popitem(last=False)[1][1]

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()
            self._bytes = 0
