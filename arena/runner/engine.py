"""Talks to the engine's process (see engines/process.py)."""

import json
import os
import select
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import orjson

from arena.runner.failures import FROM_OUTSIDE, GameFailure, HostFailure
from arena.sandbox import Process, Sandbox, SandboxError, Spec
from arena.sandbox.spec import MIB
from bots.house import folder_beside
from engines import GAMES, Json

HUNG_AFTER_S = 5.0
"""How long a game may compute or sleep between two decisions. Waiting for a core does not count."""
STARVED_AFTER_S = 120.0
MOST_MOVES_SHOWN = 500
_TICK_S = 0.1


def with_game(spec: Spec, game: str) -> Spec:
    """Lets the engine or a Python bot import the game. They share a launcher, which has no match's data."""
    source = GAMES.source(GAMES.require(game).slug)
    assert source
    house = [str(folder)] if (folder := folder_beside(game)) else []
    return replace(
        spec,
        preload=("bots.kit", "engines.process", *spec.preload),
        prepare=("bots.preloading:load_game", *source, *house),
        readable=(*spec.readable, *map(Path, [] if source.shipped else [source.path, *house])),
    )


class Engine:
    """The engine's side of one match."""

    def __init__(self, process: Process) -> None:
        self._process = process
        self._received = b""
        self._printed = b""
        self._setup: Json = {}
        self._moves: list[str] = []
        self.is_between_matches = False
        self._outputs = select.poll()
        self._outputs.register(process.stderr, select.POLLIN)
        self._outputs.register(process.stdout, select.POLLIN)
        os.set_blocking(process.stdin, True)  # It is our own program, and always reads before it writes.

    def tell(self, order: Json | str | None) -> tuple[Json, bytes]:
        """Gives the set-up or a move. Returns the next step, and the message for the bot that is to move."""
        if isinstance(order, dict):
            self._setup = order
        elif order is not None:
            self._moves.append(order)
        try:
            os.write(self._process.stdin, orjson.dumps(order, option=orjson.OPT_APPEND_NEWLINE))
        except BrokenPipeError:
            raise self._stopped() from None
        step: Json = orjson.loads(self._line())
        for made in step["made"]:
            self._moves.append(made["move"])
        if "failure" in step:
            raise self._game_failure(step["failure"], step["traceback"])
        self.is_between_matches = step["seat"] is None
        return step, b"" if step["seat"] is None else self._line()

    def memory_kib(self) -> int:
        return self._process.memory_kib()

    def _line(self) -> bytes:
        if b"\n" not in self._received and not self._read():
            self._await_line()
        line, _, self._received = self._received.partition(b"\n")
        return line

    def _await_line(self) -> None:
        began = looked = time.monotonic()
        first_cpu_us, asleep_s = None, 0.0
        while not self._read():
            if (now := time.monotonic()) - looked < _TICK_S:
                continue
            # Sleep is sampled, a tick at a time, so that a stall of the host adds none.
            looked, cpu_us = now, self._process.cpu_us()
            first_cpu_us = cpu_us if first_cpu_us is None else first_cpu_us
            asleep_s += _TICK_S * self._process.is_asleep()
            if (cpu_us - first_cpu_us) / 1e6 + asleep_s > HUNG_AFTER_S:
                raise self._hung()
            if now - began > STARVED_AFTER_S:
                raise HostFailure("The engine waited too long for a core.")

    def _read(self) -> bool:
        """Takes what arrives within a tick, and returns whether a line is whole."""
        for pipe, _ in self._outputs.poll(_TICK_S * 1000):
            data = os.read(pipe, 65536)
            if pipe == self._process.stdout:
                if not data:
                    raise self._stopped()
                self._received += data
            elif data:
                self._printed = (self._printed + data)[-2000:]
            else:
                self._outputs.unregister(pipe)
        return b"\n" in self._received

    def _hung(self) -> GameFailure:
        self._process.interrupt()
        where, give_up = "", time.monotonic() + 2
        with suppress(HostFailure, ValueError, KeyError):  # Not every loop can be interrupted.
            while not self._read() and time.monotonic() < give_up:
                pass
            step = orjson.loads(self._received)
            self._moves += [made["move"] for made in step["made"]]
            where = step["traceback"]
        return self._game_failure(f"It hung: one move took more than {HUNG_AFTER_S:g} seconds.", where)

    def _stopped(self) -> HostFailure:
        code = self._process.kill().code
        if -code in FROM_OUTSIDE:
            return HostFailure(f"The engine stopped with status {code}: it was killed from outside.")
        return self._game_failure(f"The engine stopped with status {code}.", "")

    def _game_failure(self, what: str, traceback: str) -> GameFailure:
        setup, shown = self._setup, self._moves[:MOST_MOVES_SHOWN]
        more = f" and {len(self._moves) - len(shown):,} more" if len(self._moves) > len(shown) else ""
        printed = self._printed.decode(errors="replace").strip()
        lines = [
            f"The game {setup['game']} failed. {what}",
            f"Players: {setup['players']}. Rules: {setup['rules']}. Seed: 0x{setup['seed']}.",
            f"Moves: {json.dumps(shown, ensure_ascii=False)}{more}",
            printed and f"The last that it printed:\n{printed}",
            traceback.rstrip(),
        ]
        return GameFailure("\n".join(filter(None, lines)).replace("\0", ""))  # Postgres stores no NUL.


class Engines:
    """A confined engine for each game, kept between matches, since no bot can change it."""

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
        spec = Spec(memory=512 * MIB, call="engines.process:main")
        with ExitStack() as on_failure:
            process = on_failure.enter_context(process or self._sandbox.start(with_game(spec, game)))
            yield (engine := Engine(process))
            if engine.is_between_matches and game not in self._idle:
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
