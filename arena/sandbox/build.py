"""Runs a compiler to its end, and holds it and all its child processes to the limits in its Scratch."""

import os
import select
import signal
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from arena.sandbox.process import Process
from arena.sandbox.sandbox import Sandbox
from arena.sandbox.spec import MIB, SandboxError, Scratch, Spec

OUTPUT_BYTES = 32 * 1024
"""How much is kept from the output's beginning, where the first error is. Its last lines are kept too."""
FILES = 20_000
TICK = 0.2
IDLE_S = 10.0
STARVED_AFTER = 120.0
"""Seconds, beyond 20 times its CPU limit, that a build may wait for a core."""

_LAST_BYTES = 2048
# A confined build cannot send these signals, so one of them must have come from the host.
_FROM_OUTSIDE = (signal.SIGKILL, signal.SIGTERM, signal.SIGHUP, signal.SIGINT, signal.SIGQUIT)


@dataclass(frozen=True)
class Built:
    code: int
    """The exit status, or minus the signal that ended it."""
    output: str
    exceeded: str | None
    """The limit that it broke, if any. It ends a sentence that begins "The build"."""
    cpu_s: float


def run_build(sandbox: Sandbox, spec: Spec) -> Built:
    """Raises SandboxError if the host is to blame, as when the compiler is killed from outside."""
    assert spec.scratch is not None
    with sandbox.start(spec) as process:
        process.close_stdin()
        output = _Output(process)
        try:
            exceeded = _watch(process, spec.scratch, output)
            code, cpu_us, _ = process.kill()
        except SandboxError:
            # The compiler died with its launcher, but the processes that it started did not.
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
            raise
        while output.read(0):
            pass
    if exceeded is None and -code in _FROM_OUTSIDE:
        raise SandboxError(f"the compiler was killed from outside, by {signal.Signals(-code).name}")
    return Built(code, output.text(), exceeded or _disk_exceeded(spec.scratch), cpu_us / 1e6)


class _Output:
    def __init__(self, process: Process) -> None:
        self._open = [process.stdout, process.stderr]
        self._pipes = select.poll()
        for pipe in self._open:
            self._pipes.register(pipe, select.POLLIN)
        self._first = self._last = b""
        self._size = 0

    def read(self, patience: float) -> bool:
        """Whether there was anything to read."""
        ready = self._pipes.poll(1000 * (patience if self._open else min(patience, 0.002)))
        for pipe, _ in ready:
            if not (data := os.read(pipe, 65536)):
                self._pipes.unregister(pipe)
                self._open.remove(pipe)
            room = OUTPUT_BYTES - len(self._first)
            self._first, self._last = self._first + data[:room], (self._last + data[room:])[-_LAST_BYTES:]
            self._size += len(data)
        return bool(ready)

    def text(self) -> str:
        cut = self._size - len(self._first) - len(self._last)
        notice = b"\n... %d bytes are cut here ...\n" % cut if cut else b""
        return (self._first + notice + self._last).decode(errors="replace")


def _watch(process: Process, scratch: Scratch, output: _Output) -> str | None:
    """Waits for the build to end. Returns early, with the limit's description, if it breaks one."""
    looked = time.monotonic()
    starved = looked + STARVED_AFTER + 20 * scratch.cpu_s
    cpu = idle = 0.0
    while process.poll() is None:
        output.read(TICK)
        if (now := time.monotonic()) - looked < TICK:
            continue
        looked, cpu_before, (cpu, asleep) = now, cpu, _family_state(process.pid)
        # Idle time is counted in ticks, so that a stall of the whole host adds only one.
        idle += TICK if asleep and cpu == cpu_before else 0
        if scratch.spent_s + cpu > scratch.cpu_s:
            return f"took more than {scratch.cpu_s} s of CPU time"
        if idle > IDLE_S:
            return f"did nothing but wait for {IDLE_S:g} s"
        if exceeded := _disk_exceeded(scratch):
            return exceeded
        if now > starved:
            raise SandboxError("a build waited too long for a core")
    return None


def _family_state(pid: int) -> tuple[float, bool]:
    """CPU seconds so far, those of finished children included, and whether every process is asleep."""
    cpu, asleep = 0.0, True
    with suppress(psutil.Error):
        compiler = psutil.Process(pid)
        for member in (compiler, *compiler.children(recursive=True)):
            with suppress(psutil.Error):
                cpu += sum(member.cpu_times()[:4])
                asleep &= member.status() in (psutil.STATUS_SLEEPING, psutil.STATUS_ZOMBIE)
    return cpu, asleep


def _disk_exceeded(scratch: Scratch) -> str | None:
    size = count = 0
    for folder, folders, files in os.walk(scratch.folder):
        if (count := count + len(folders) + len(files)) > FILES:
            return f"made more than {FILES:,} files"
        for name in files:
            with suppress(OSError):
                size += Path(folder, name).lstat().st_size
    return f"filled its {scratch.disk // MIB} MiB of disk" if size >= scratch.disk else None
