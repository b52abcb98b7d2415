"""Starting processes that do not outlive their parent, and file locks that end with their holder."""

import ctypes
import fcntl
import gc
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from botyard import cgroups

PR_SET_PDEATHSIG = 1
_PACKAGE = Path(__file__).resolve().parent
CHECKOUT = _PACKAGE.parents[1] if (_PACKAGE.parents[1] / "manage.py").exists() else None


def python_module(name: str) -> list[str]:
    """The command that runs one of our modules, whatever the current folder holds."""
    return [sys.executable, "-P", "-m", name]


def child_environment() -> dict[str, str]:
    """This process's environment, in which a child Python finds the same Botyard."""
    if CHECKOUT is None:
        return dict(os.environ)
    paths = [str(CHECKOUT), str(_PACKAGE.parent), *os.environ.get("PYTHONPATH", "").split(os.pathsep)]
    return {**os.environ, "PYTHONPATH": os.pathsep.join(dict.fromkeys(filter(None, paths)))}


def bound_to_this_process(death: signal.Signals = signal.SIGKILL) -> Callable[[], None]:
    """A function for a forked child to call, after which Linux sends it `death` when this thread ends."""
    parent = os.getpid()
    libc = ctypes.CDLL(None)

    def bind() -> None:
        if sys.platform == "linux":
            libc.prctl(PR_SET_PDEATHSIG, int(death), 0, 0, 0)
        if os.getppid() != parent:  # The parent died before the signal was requested.
            os._exit(1)

    return bind


def try_flock(file: IO[str], kind: int = fcntl.LOCK_EX) -> bool:
    try:
        fcntl.flock(file, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def usable_cores() -> int:
    """A CPU quota is rounded down, since the kernel would pause bots that went over it."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return max(1, int(min(cores, cgroups.cpu_quota() or cores)))


@contextmanager
def lasting_imports() -> Iterator[None]:
    """Keeps the garbage collector away from what the block makes, which lasts as long as the process.

    Otherwise it walks all of Django again and again: while importing, in each forked process, and at exit.
    """
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
