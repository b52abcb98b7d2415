"""Samples a Python bot's stack as it plays, for `--profile`. arena/runner/profile.py adds the samples up.

Each sample is written at once, so a bot that is killed for running out of time still has a profile.
"""

import os
import signal
import time
from contextlib import suppress
from pathlib import Path
from types import FrameType

INTERVAL_S = 0.002
MARK = b"\0sample\t"
"""Begins a sample's line. Its microseconds, its line of source and its functions follow, between tabs."""


def start() -> None:
    """Call it in the bot's folder, before its code runs."""
    folder, counted_ns = f"{Path.cwd()}/", time.process_time_ns()

    def sample(_: int, frame: FrameType | None) -> None:
        nonlocal counted_ns
        # A long call into C delays the signal, so a sample stands for all the time since the last one.
        spent_us = (time.process_time_ns() - counted_ns) // 1000
        if fields := _stack(frame, folder):
            text = "\t".join([str(spent_us), *fields]).replace("\n", " ")
            with suppress(OSError):
                os.write(1, MARK + text.encode(errors="replace") + b"\n")
        counted_ns = time.process_time_ns()
        signal.setitimer(signal.ITIMER_PROF, INTERVAL_S)  # Set anew, so that no sample interrupts another.

    signal.signal(signal.SIGPROF, sample)
    signal.setitimer(signal.ITIMER_PROF, INTERVAL_S)


def _stack(frame: FrameType | None, folder: str) -> list[str]:
    """The innermost line of the bot's own files, then each function from the innermost out, once."""
    line, depth = "", 0
    functions: dict[str, None] = {}
    while frame:
        code = frame.f_code
        is_own = code.co_filename.startswith(folder)
        where = code.co_filename.removeprefix(folder) if is_own else frame.f_globals.get("__name__")
        functions[f"{code.co_qualname} ({where}:{code.co_firstlineno})"] = None
        if is_own:
            line, depth = line or f"{where}:{frame.f_lineno or code.co_firstlineno}", len(functions)
        frame = frame.f_back
    # The frames beyond the bot's outermost one are the launcher's, and are left out.
    return [line, *list(functions)[:depth]] if line else []
