"""A started process, seen from outside: its pipes, its CPU time, and its end."""

import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

from arena.sandbox.connection import Launcher
from arena.sandbox.launcher.messages import Reply, Request
from arena.sandbox.spec import SandboxError


class Exit(NamedTuple):
    code: int
    """The exit status, or minus the signal that ended it."""
    cpu_us: int
    peak_kib: int


class Process:
    """`stdin`, `stdout` and `stderr` are non-blocking descriptors, open until `close`."""

    def __init__(
        self, launcher: Launcher, pid: int, pipes: tuple[int, int, int], when_closed: Callable[[], object]
    ) -> None:
        self._launcher = launcher
        self._when_closed = when_closed
        self._exit: Exit | None = None
        self._open = list(pipes)
        self.pid = pid
        self.stdin, self.stdout, self.stderr = pipes
        for pipe in pipes:
            os.set_blocking(pipe, False)

    def freeze(self) -> None:
        self._signal(signal.SIGSTOP)

    def thaw(self) -> None:
        self._signal(signal.SIGCONT)

    def interrupt(self) -> None:
        """Sends SIGUSR1, which ends a program that does not handle it."""
        self._signal(signal.SIGUSR1)

    def _signal(self, number: int) -> None:
        # The launcher reaps a child only when asked, so until then no other process can have this id.
        if self._exit is None:
            try:
                os.kill(self.pid, number)
            except OSError as error:
                raise SandboxError(f"lost hold of a confined process: {error.strerror}") from None

    def cpu_us(self) -> int:
        """The CPU time of all its threads so far."""
        if self._exit is None:
            try:
                return _cpu_us(self.pid)
            except OSError:
                pass
        return self.kill().cpu_us

    def memory_kib(self) -> int:
        """The RAM that it holds, without mapped files. Pages shared with its launcher count in full."""
        import psutil  # Only live matches need it, and it is slow to import.

        try:
            held = psutil.Process(self.pid).memory_info()
        except psutil.Error:
            return 0
        return int(held.rss - getattr(held, "shared", 0)) // 1024

    def is_asleep(self) -> bool:
        """Whether every thread waits for something other than a core or the disk."""
        try:
            return _is_asleep(self.pid)
        except OSError:
            return False

    def poll(self) -> Exit | None:
        """How it ended, or None while it runs."""
        if self._exit is None and (reply := self._launcher.ask(Request.POLL, self.pid)).pid:
            self._exit = _exit_in(reply)
        return self._exit

    def kill(self) -> Exit:
        if self._exit is None:
            self._exit = _exit_in(self._launcher.ask(Request.END, self.pid))
        return self._exit

    def close_stdin(self) -> None:
        if self.stdin in self._open:
            self._open.remove(self.stdin)
            os.close(self.stdin)

    def close(self) -> None:
        with suppress(SandboxError):  # If the launcher has died, so have its children.
            self.kill()
        while self._open:
            os.close(self._open.pop())
        self._when_closed()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _exit_in(reply: Reply) -> Exit:
    return Exit(os.waitstatus_to_exitcode(reply.status), reply.cpu_us, reply.peak_kib)


def _cpu_us(pid: int) -> int:
    if sys.platform == "linux":
        return time.clock_gettime_ns(~pid << 3 | 2) // 1000  # The id that clock_getcpuclockid(3) gives.
    import psutil

    try:
        times = psutil.Process(pid).cpu_times()
    except psutil.Error as error:
        raise ProcessLookupError from error
    return int((times.user + times.system) * 1e6)


def _is_asleep(pid: int) -> bool:
    if sys.platform != "linux":
        return True  # Only Linux can tell. Elsewhere the caller relies on its check of CPU time.
    threads = Path(f"/proc/{pid}/task").iterdir()
    states = {(thread / "stat").read_bytes().rpartition(b")")[2].split()[0] for thread in threads}
    return states <= {b"S", b"Z"}
