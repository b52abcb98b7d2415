"""Runs a Python program in a forked child, as if `python main.py` had just started it."""

import atexit
import gc
import os
import pkgutil
import site
import sys
import threading
import traceback
from contextlib import suppress
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path
from typing import NoReturn

from . import scripts


class _PackageFinder:
    """Finds packages by their own folders: sys.path would need the right to list the folders around them."""

    def __init__(self, folders: dict[str, str]) -> None:
        self._folders = folders

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        folder = self._folders.get(name)
        return None if folder is None else spec_from_file_location(name, Path(folder, "__init__.py"))


def warm_up(packages: dict[str, str], added: str, preload: list[str], prepare: list[str]) -> None:
    """Does once, in the launcher, all that would be the same in every child."""
    sys.meta_path.insert(0, _PackageFinder(packages))  # These come before any copy in the added folder.
    sys.path += filter(None, [added])
    for name in preload:
        pkgutil.resolve_name(name)
    if prepare:
        pkgutil.resolve_name(prepare[0])(*prepare[1:])
    sys.dont_write_bytecode = True
    site.setquit()
    # `logging` was imported only by the library that decodes component files.
    for name in [name for name in sys.modules if name.partition(".")[0] in (__package__, "logging")]:
        del sys.modules[name]  # A bot may have a module of that name.
    gc.freeze()  # Or a child's first collection would copy every page that it shares with us.


def run(script: str, call: str, first_call: str) -> NoReturn:
    _start_afresh()
    status = 0
    try:
        if first_call:
            pkgutil.resolve_name(first_call)()
        if script:
            scripts.run_script(Path(script).absolute(), call)
        else:
            pkgutil.resolve_name(call)()
        for thread in threading.enumerate():
            if not thread.daemon and thread is not threading.current_thread():
                thread.join()
    except SystemExit as stop:
        status = stop.code & 255 if isinstance(stop.code, int) else int(stop.code is not None)
        if status and not isinstance(stop.code, int):
            print(stop.code, file=sys.stderr)
    except BaseException as error:
        status = 1
        _report(error)

    # The interpreter's own shutdown would take longer than many a match.
    atexit._run_exitfuncs()
    for stream in (sys.stdout, sys.stderr, sys.__stdout__):
        with suppress(Exception):
            stream.flush()  # type: ignore[union-attr]
    os._exit(status)


def _start_afresh() -> None:
    # Line buffering, so that a printed reply arrives and a killed bot's last lines are kept.
    for fd, name in enumerate(("stdin", "stdout", "stderr")):
        stream = os.fdopen(fd, "w" if fd else "r", 1, "utf-8", "backslashreplace", closefd=False)
        setattr(sys, name, stream)
        setattr(sys, f"__{name}__", stream)

    # `random` reseeds itself after a fork; numpy would give every child the same numbers.
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed()


def _report(error: BaseException) -> None:
    """Prints the traceback without our own frames, naming the bot's files as its author knows them."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename in (__file__, scripts.__file__):
        frames = frames.tb_next
    try:
        text = "".join(traceback.format_exception(type(error), error, frames))
        sys.stderr.write(text.replace(f'File "{Path.cwd()}/', 'File "'))
    except MemoryError:
        os.write(2, b"MemoryError\n")
