"""Talks to the engine's process (see engines/process.py)."""

import os
import select
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

import orjson

from arena.runner.failures import HostFailure
from arena.sandbox import Process, Sandbox, SandboxError, Spec
from arena.sandbox.spec import MIB
from engines import GAMES, Json

PATIENCE_MS = 120_000


def preload_for(game: str) -> tuple[str, ...]:
    """What the engine and Python bots of a game share: no match's data is among it."""
    return ("bots.kit", "engines.process", f"{type(GAMES[game]).__module__}:GAME.components")


class Engine:
    def __init__(self, process: Process) -> None:
        self._process = process
        self._received = b""
        self._answers = select.poll()
        self._answers.register(process.stdout, select.POLLIN)
        os.set_blocking(process.stdin, True)  # It is our own program, and always reads before it writes.

    def tell(self, order: Json | str | None) -> tuple[Json, bytes]:
        """Gives the set-up or a move. Returns the next step, and the message for the bot that is to move."""
        try:
            os.write(self._process.stdin, orjson.dumps(order, option=orjson.OPT_APPEND_NEWLINE))
        except BrokenPipeError:
            raise self._failure() from None
        step: Json = orjson.loads(self._line())
        return step, b"" if step["seat"] is None else self._line()

    def _line(self) -> bytes:
        while (end := self._received.find(b"\n")) < 0:
            data = os.read(self._process.stdout, 65536) if self._answers.poll(PATIENCE_MS) else b""
            if not data:
                raise self._failure()
            self._received += data
        line, self._received = self._received[:end], self._received[end + 1 :]
        return line

    def _failure(self) -> HostFailure:
        code = self._process.kill().code
        complaint = ""
        with suppress(BlockingIOError):
            complaint = os.read(self._process.stderr, 65536).decode(errors="replace")
        return HostFailure(f"The engine stopped with status {code}. {complaint}".strip())


class Engines:
    """A confined engine for each game, kept between matches, since no bot can leave a mark on it."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._idle: dict[str, Process] = {}

    @contextmanager
    def lent(self, game: str) -> Iterator[Engine]:
        """For one match. If that is broken off, the engine is not used again."""
        process = self._idle.pop(game, None)
        if process and not _is_running(process):
            process.close()
            process = None
        spec = Spec(memory=512 * MIB, call="engines.process:main", preload=preload_for(game))
        with ExitStack() as on_failure:
            process = on_failure.enter_context(process or self._sandbox.start(spec))
            yield Engine(process)
            on_failure.pop_all()
        self._idle[game] = process

    def close(self) -> None:
        while self._idle:
            self._idle.popitem()[1].close()


def _is_running(process: Process) -> bool:
    try:
        return process.poll() is None
    except SandboxError:
        return False
