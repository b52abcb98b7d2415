"""What to run, and what holds it."""

from dataclasses import dataclass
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
class Spec:
    """One Python process: a script in `folder`, or else the function named by `call`."""

    memory: int
    """Bytes of address space."""
    folder: Path | None = None
    """Its working directory, read-only, somewhere in the sandbox's workspace."""
    script: str = ""
    call: str = ""
    """As `package.module:function`."""
    preload: tuple[str, ...] = ()
    """Names that the launcher resolves once, so that each process it forks starts with them loaded."""
