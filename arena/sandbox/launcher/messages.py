"""What passes between a launcher and its owner."""

from enum import IntEnum
from struct import Struct
from typing import NamedTuple

REQUEST = Struct("Bi")  # a Request and a process id
REPLY = Struct("iiqq")
CONFINED = b"confined"
"""What a new child sends once it is confined. Anything else that it sends is an error message."""


class Request(IntEnum):
    FORK = 1
    POLL = 2
    END = 3


class Reply(NamedTuple):
    pid: int
    """0 in answer to POLL while the process runs."""
    status: int = 0
    cpu_us: int = 0
    peak_kib: int = 0
