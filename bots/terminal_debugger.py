"""What `breakpoint()` does under `reproduce --debug`: pdb on the terminal, since the protocol has stdin."""

import pdb
import sys
from functools import cache
from pathlib import Path


@cache
def _debugger() -> pdb.Pdb:
    terminal = Path("/dev/tty")
    return pdb.Pdb(stdin=terminal.open(), stdout=terminal.open("w", buffering=1))


def set_trace() -> None:
    _debugger().set_trace(sys._getframe(1))
