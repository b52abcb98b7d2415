"""Keeping a few child processes running, and stopping them."""

import logging
import os
import signal
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from botyard.processes import bound_to_this_process, child_environment

log = logging.getLogger(__name__)

GRACE_SECONDS = 5
LONGEST_PAUSE_SECONDS = 30
STEADY_AFTER_SECONDS = 10


@dataclass
class Child:
    name: str
    command: Sequence[str]
    descriptors: Sequence[int] = ()

    _process: subprocess.Popen[bytes] | None = None
    _start_time = 0.0  # When the process started, or when it will next be started.
    _pause = 0.0

    def tend(self) -> None:
        """Starts the process if it is not running. The delay grows while it keeps exiting early."""
        now = time.monotonic()
        if self._process and (status := self._process.poll()) is not None:
            self.kill()
            steady = now - self._start_time > STEADY_AFTER_SECONDS
            self._pause = 0.5 if steady else min(max(2 * self._pause, 0.5), LONGEST_PAUSE_SECONDS)
            self._start_time = now + self._pause
            log.warning("The %s ended with status %s. Restarting it in %g s.", self.name, status, self._pause)
        if self._process is None and now >= self._start_time:
            self._start_time = now
            self._process = subprocess.Popen(
                self.command,
                env=child_environment(),
                stdin=subprocess.DEVNULL,
                pass_fds=self.descriptors,
                start_new_session=True,  # Ctrl-C reaches only us, and the child's own children form a group.
                preexec_fn=bound_to_this_process(),
            )

    def ask_to_stop(self) -> None:
        if self._process:
            self._process.terminate()

    def is_running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def kill(self) -> None:
        """Kills the process and any of its children that remain."""
        if self._process:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            self._process = None


@contextmanager
def stopping(children: Sequence[Child]) -> Iterator[None]:
    """On leaving the block, asks the children to stop, then kills them. A second Ctrl-C skips the wait."""
    try:
        yield
    finally:
        try:
            for child in children:
                child.ask_to_stop()
            deadline = time.monotonic() + GRACE_SECONDS
            while any(child.is_running() for child in children) and time.monotonic() < deadline:
                time.sleep(0.05)
        finally:
            for child in children:
                child.kill()


def interrupt_on_signals() -> None:
    """Make every request to stop raise KeyboardInterrupt, as Ctrl-C does."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup ignores SIGHUP, and that must stay so.
        signal.signal(signal.SIGHUP, signal.default_int_handler)
