"""Talks to one bot's process, against the clock."""

import os
import select
import signal
import time
from contextlib import suppress
from typing import Any, NamedTuple

from arena.runner.failures import FROM_OUTSIDE, Fault, FaultKind, HostFailure
from arena.runner.log import Log
from arena.runner.reader import IsReply, Reader, is_never_a_reply
from arena.sandbox import Exit, Process

TICK = 0.02
"""Seconds between checks on a bot that has not answered."""
STARVED_AFTER = 120.0
"""Seconds, beyond 20 times its allowance, that a bot may wait for a core before the host counts as failed."""

_CHUNK = 65536


class Allowance(NamedTuple):
    cpu_us: int
    idle_us: int
    """Time it may spend asleep or blocked, which costs no CPU but holds up the match."""


class Conversation:
    """The bot runs only inside `ask`. All its CPU time is counted, whenever and however it was used."""

    def __init__(self, process: Process, log: Log, memory_signs: tuple[bytes, ...], confined: bool) -> None:
        self._process = process
        self._log = log
        self._memory_signs = memory_signs
        self._confined = confined
        self._reader = Reader(log)
        self._unsent = b""
        self._counted_us = 0
        self._idle = 0.0
        self._pipes = select.poll()
        # In this order, a poll that finds the reply also finds what was logged before it.
        self._outputs = [process.stdout, process.stderr]
        for pipe in self._outputs:
            self._pipes.register(pipe, select.POLLIN)
        self.used = Allowance(0, 0)
        """What the last `ask` took, even if it ended in a fault."""

    def ask(self, message: bytes, is_reply: IsReply, allowance: Allowance) -> dict[str, Any]:
        """Sends one line and waits for the reply. Raises a Fault, or a HostFailure."""
        self._idle = 0.0
        self._send(message)
        self._process.thaw()
        try:
            reply = self._await(is_reply, allowance)
        finally:
            self._process.freeze()
            self.used = Allowance(self._uncounted_us(), int(self._idle * 1e6))
            self._counted_us += self.used.cpu_us
        if self.used.cpu_us > allowance.cpu_us:
            raise _out_of_time(allowance)
        return reply

    def say_last(self, message: bytes, allowance: Allowance) -> None:
        """Sends a line that needs no reply, and gives the bot a moment to write to its log and exit."""
        self._send(message)
        if not self._unsent:
            self._process.close_stdin()
        with suppress(Fault, HostFailure):
            self.ask(b"", is_never_a_reply, allowance)

    def end(self) -> Exit:
        """Kills the process, and logs what it left in the pipes."""
        ended = self._process.kill()
        with suppress(Fault):
            for pipe in list(self._outputs):
                self._read(pipe, is_never_a_reply)
        self._reader.flush()
        return ended

    def memory_kib(self) -> int:
        return self._process.memory_kib()

    def _await(self, is_reply: IsReply, allowance: Allowance) -> dict[str, Any]:
        looked = time.monotonic()
        starved = looked + STARVED_AFTER + 20 * (allowance.cpu_us + allowance.idle_us) / 1e6
        cpu_us, own_cpu = 0, time.thread_time()
        while True:
            if not self._outputs and is_reply is is_never_a_reply:
                return {}  # Its outputs have closed, so there is no need to wait for its exit.
            # Once its output has closed, the bot is about to exit. No pipe signals that, so poll often.
            silent = self._process.stdout not in self._outputs
            reply = None
            for pipe, _ in self._pipes.poll(1 if silent else TICK * 1000):
                if pipe == self._process.stdin:
                    self._send(b"")
                else:
                    reply = self._read(pipe, is_reply) or reply
            if reply is not None:
                return reply
            if silent and (ended := self._process.poll()):
                raise self._fault_for(ended)

            if (now := time.monotonic()) - looked < TICK:
                continue
            looked, cpu_before, cpu_us = now, cpu_us, self._uncounted_us()
            if cpu_us > allowance.cpu_us:
                raise _out_of_time(allowance)

            # Idle time is sampled, a tick at a time, so a stall of the host or of this process adds none.
            # Our own work on a flood of output counts too: the bot could hold a match up with it.
            if cpu_us - cpu_before < TICK / 2 * 1e6 and self._process.is_asleep() and not self._pipes.poll(0):
                self._idle += TICK
            elif self._log.overflowed:
                self._idle += min(time.thread_time() - own_cpu, TICK)
            own_cpu = time.thread_time()
            if self._idle * 1e6 > allowance.idle_us:
                raise Fault(
                    FaultKind.TIMEOUT,
                    "The bot stopped computing but sent no reply. Did you flush standard output?",
                    "A reply is one line of JSON on standard output, ended by a newline and flushed.",
                )
            if now > starved:
                raise HostFailure("A bot waited too long for a core.")
            self._process.thaw()  # In case someone else stopped it.

    def _uncounted_us(self) -> int:
        return max(0, self._process.cpu_us() - self._counted_us)

    def _send(self, message: bytes) -> None:
        """Writes what the pipe will take now; `_await` writes the rest."""
        was_waiting, self._unsent = bool(self._unsent), self._unsent + message
        if not self._unsent:
            return
        try:
            self._unsent = self._unsent[os.write(self._process.stdin, self._unsent) :]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self._unsent = b""
        if self._unsent:
            self._pipes.register(self._process.stdin, select.POLLOUT)
        elif was_waiting:
            self._pipes.unregister(self._process.stdin)

    def _read(self, pipe: int, is_reply: IsReply) -> dict[str, Any] | None:
        try:
            data = os.read(pipe, _CHUNK)
        except BlockingIOError:
            return None
        if not data:
            self._pipes.unregister(pipe)
            self._outputs.remove(pipe)
        elif pipe == self._process.stdout:
            return self._reader.feed(data, is_reply)
        else:
            self._log.write("stderr", data)
        return None

    def _fault_for(self, ended: Exit) -> Fault | HostFailure:
        if self._confined and -ended.code in FROM_OUTSIDE:
            return HostFailure(f"A bot was killed from outside, by {signal.Signals(-ended.code).name}.")
        self.end()
        if ended.code and any(sign in self._log.ending() for sign in self._memory_signs):
            return Fault(FaultKind.MEMORY, "The bot ran out of memory.")
        if ended.code < 0:
            return Fault(FaultKind.CRASH, f"The bot died without replying: {signal.strsignal(-ended.code)}.")
        return Fault(FaultKind.CRASH, f"The bot exited with status {ended.code} without replying.")


def _out_of_time(allowance: Allowance) -> Fault:
    return Fault(
        FaultKind.TIMEOUT, f"The bot used up the {allowance.cpu_us // 1000} ms of CPU time it had left."
    )
