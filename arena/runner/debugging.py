"""Runs a bot as a plain child process, with no clock and no limits, so that a debugger can stop it."""

import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress

from arena.runner.choosing import ChosenPrograms
from arena.runner.failures import Fault, FaultKind
from arena.runner.log import Log
from arena.runner.programs import Entrant
from arena.runner.reader import Reader, is_move_for, is_ready
from arena.runner.reproduction import Rehearsal, as_lines
from arena.sandbox import Sandbox, Spec, added_packages, runtime
from arena.sandbox.launcher import scripts
from engines import GAMES, Json
from engines.sources import SETTING


def rehearse_unclocked(
    sandbox: Sandbox, entrant: Entrant, inputs: Sequence[Json], started: Callable[[int], object]
) -> Rehearsal:
    """`started` is given the process id before any input is sent. The bot's log goes to standard error."""
    start = inputs[0]
    moves: dict[int, object] = {}
    turn = None
    try:
        with ExitStack() as cleanup:
            game, memory_mib = start["game"], start["clock"]["memory_mib"]
            program = ChosenPrograms(sandbox).prepare(entrant, game, memory_mib, copy_until=cleanup)
            bot = cleanup.enter_context(_launch(program.spec, game))
            started(bot.pid)
            for message in inputs:
                turn = message.get("turn")
                reply = _exchange(bot, message)
                if turn is not None:
                    moves[turn] = reply["move"]
    except Fault as fault:
        kind = FaultKind.START if turn is None else fault.kind
        sys.stderr.write(fault.detail)
        return Rehearsal(moves, {"kind": kind.value, "turn": turn, "message": fault.message}, "")
    return Rehearsal(moves, None, "")


def _launch(spec: Spec, game: str) -> "subprocess.Popen[bytes]":
    environment = {**os.environ, **runtime.ENVIRONMENT, **spec.environment}
    if spec.script:
        folders = [runtime.python_packages()["bots"].parent, added_packages.folder()]
        environment["PYTHONPATH"] = os.pathsep.join(str(folder) for folder in folders if folder)
        environment["PYTHONUNBUFFERED"] = environment["PYTHONDONTWRITEBYTECODE"] = "1"
        environment.setdefault("PYTHONBREAKPOINT", "bots.terminal_debugger.set_trace")
        if (source := GAMES.source(game)) and source.is_folder:
            environment[SETTING] = source.path
    command = spec.command or (sys.executable, "-P", scripts.__file__, spec.script, spec.call)
    return subprocess.Popen(
        command, cwd=spec.folder, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )


def _exchange(bot: "subprocess.Popen[bytes]", message: Json) -> Json:
    assert bot.stdin
    assert bot.stdout
    with suppress(BrokenPipeError):
        os.write(bot.stdin.fileno(), as_lines([message]))
    if is_last := message["type"] == "end":
        bot.stdin.close()
    is_reply = is_move_for(message["turn"]) if message["type"] == "turn" else is_ready
    for line in bot.stdout:
        if reply := Reader(Log()).feed(line, is_reply):
            return reply
        sys.stderr.write(line.decode(errors="replace"))
    if is_last:
        return {}
    raise Fault(FaultKind.CRASH, f"The bot exited with status {bot.wait()} without replying.")
