"""Talks to the engine's process (see engines/process.py)."""

import os
import select
from contextlib import suppress

import orjson

from arena.runner.failures import HostFailure
from arena.sandbox import Process, Spec
from arena.sandbox.spec import MIB
from engines import GAMES, Json

PATIENCE_MS = 120_000


def preload_for(game: str) -> tuple[str, ...]:
    """What the engine and Python bots of a game share: no match's data is among it."""
    return ("bots.kit", "engines.process", f"{type(GAMES[game]).__module__}:GAME.components")


def engine_spec(game: str) -> Spec:
    return Spec(memory=512 * MIB, call="engines.process:main", preload=preload_for(game))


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
