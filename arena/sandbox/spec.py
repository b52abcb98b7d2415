"""What to run, and how it is confined."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

MIB = 1024 * 1024


class SandboxError(Exception):
    """The host could not start or follow a process. It is never the program's fault."""


class Confinement(StrEnum):
    """What hides the host's files. All but NONE add seccomp, resource limits and loss of privilege."""

    BOTH = "landlock+bubblewrap"
    LANDLOCK = "landlock"
    BUBBLEWRAP = "bubblewrap"
    NONE = "none"

    @property
    def landlock(self) -> bool:
        return self in (Confinement.BOTH, Confinement.LANDLOCK)

    @property
    def bubblewrap(self) -> bool:
        return self in (Confinement.BOTH, Confinement.BUBBLEWRAP)


@dataclass(frozen=True)
class Scratch:
    """A build's folder and limits. A Spec that has one may start processes, and write in that folder."""

    folder: Path
    disk: int
    """The most bytes that the folder may hold."""
    cpu_s: int
    """The limit on CPU time, for all its processes together."""
    spent_s: float = 0
    """How much of that CPU time the build's earlier commands have used."""


@dataclass(frozen=True)
class Spec:
    """One process: a `command`, or a Python script in `folder`, or else the function named by `call`."""

    memory: int
    """Bytes of address space."""
    folder: Path | None = None
    """Its working directory, read-only, somewhere in the sandbox's workspace."""
    script: str = ""
    call: str = ""
    """As `package.module:function`. With a script, it is the script's own function, to call at the end."""
    preload: tuple[str, ...] = ()
    """Names that the launcher resolves once, so that each process it forks starts with them loaded."""
    prepare: tuple[str, ...] = ()
    """A function that the launcher then calls once, as `package.module:function`, and its arguments."""
    command: tuple[str, ...] = ()
    """A program's absolute path, and its arguments."""
    environment: Mapping[str, str] = field(default_factory=dict)
    """What the command gets beside the usual few variables."""
    readable: tuple[Path, ...] = ()
    """What it may read and run beside its folder: a toolchain, a game's folder, or its own build."""
    scratch: Scratch | None = None
    first_call: str = ""
    """A function for the confined process to call before its script, as `package.module:function`."""
