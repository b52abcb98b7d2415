"""What the runner needs to know about a language, and how its tools are found on this host."""

import os
import re
import shutil
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from arena.intake import Bundle
from arena.intake.params import Params
from arena.runner.toolchains.recipes import Recipe
from arena.sandbox import Spec
from arena.sandbox.runtime import ENVIRONMENT


class Unavailable(Exception):
    """A toolchain is missing, broken or too old. The message says which, as a clause."""


@dataclass(frozen=True)
class Tools:
    """One installation of a language."""

    version: str
    program: Path
    readable: tuple[Path, ...] = ()
    """What a confined process must be able to read in order to use it."""
    environment: Mapping[str, str] = field(default_factory=dict)
    flags: tuple[str, ...] = ()
    """The flags that depend on the installation."""
    reserved_mib: int = 0
    """The address space that its runtime was seen to reserve for itself."""


@dataclass(frozen=True)
class Installed:
    """A bot in the workspace."""

    folder: Path
    entry: str
    language: str
    numpy: bool
    params: Params = field(default_factory=dict)
    """The defaults in its bot.toml."""
    function: str = ""
    """What to call once a Python bot's entry file has run, if anything."""


class Toolchain(ABC):
    install: str
    """What to install to get it."""
    memory_signs: tuple[bytes, ...]
    """What a program prints when it dies for lack of memory."""
    build_flags: tuple[str, ...] = ()
    """Empty if the language needs no build."""
    _found: Tools | None = None

    @property
    def tools(self) -> Tools:
        """Raises Unavailable. Only success is remembered, so installing a language needs no restart."""
        if self._found is None:
            self._found = self._find()
        return self._found

    @abstractmethod
    def _find(self) -> Tools: ...

    @abstractmethod
    def ceiling_mib(self, memory_mib: int) -> int:
        """The address space that lets a bot use `memory_mib` beside the language's own needs."""

    def run_flags(self, memory_mib: int) -> tuple[str, ...]:
        return ()

    def recipes(self, bundle: Bundle, out: Path) -> Iterable[Recipe]:
        """The ways to build the bot into `out`, in the order to try them."""
        raise NotImplementedError

    def finish_build(self, bundle: Bundle, out: Path) -> None:  # noqa: B027 (most have nothing to do)
        """Called outside the sandbox, on a copy of what a successful build left."""

    @abstractmethod
    def spec(self, bot: Installed, built: Path, game: str, memory_mib: int) -> Spec: ...


def locate(name: str) -> Path:
    """Finds a program on the PATH. It skips compiler caches, which need a folder of their own to write in."""
    for folder in os.get_exec_path():
        found = shutil.which(name, path=folder)
        if found and not Path(found).resolve().name.endswith("ccache"):
            return Path(found).absolute()
    raise Unavailable(f"{name} was not found")


def ask(program: Path, *arguments: str) -> str:
    """What a tool prints. It runs in /, so that a version manager answers alike wherever we were started."""
    try:
        done = subprocess.run(
            [program, *arguments],
            cwd="/",
            env={**os.environ, "MALLOC_ARENA_MAX": ENVIRONMENT["MALLOC_ARENA_MAX"]},  # As in the sandbox.
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=60,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Unavailable(f"{program} does not run: {error}") from error
    if done.returncode:
        complaint = done.stderr.strip().partition("\n")[0].rstrip(".")
        raise Unavailable(f"{program} does not run: {complaint or f'status {done.returncode}'}")
    return (done.stdout or done.stderr).strip()


def require(name: str, version: str, least: tuple[int, ...]) -> None:
    if tuple(map(int, re.findall(r"\d+", version))) < least:
        raise Unavailable(f"{name} {version} is older than {'.'.join(map(str, least))}")


def existing(paths: Iterable[Path]) -> tuple[Path, ...]:
    return tuple(path for path in dict.fromkeys(paths) if path.exists())
