"""Turns a bot's files into a program that the sandbox can start, once for each content hash."""

import json
import re
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from arena.intake import Bundle
from arena.runner.engine import preload_for
from arena.runner.failures import HostFailure
from arena.sandbox import Sandbox, Spec
from arena.sandbox.spec import MIB

PYTHON_MIB = 64
NUMPY_MIB = 160
"""Address space for the interpreter and for numpy, beside the memory that a bot can count on."""


@dataclass(frozen=True)
class Entrant:
    """A bot to be seated. Its files are fetched only if this workspace has not seen them."""

    name: str
    hash: str
    load: Callable[[], Bundle]
    validated: bool = False
    """It has been built and played before, so a build that fails now is the host's failure."""

    @classmethod
    def of(cls, name: str, bundle: Bundle) -> Self:
        return cls(name, bundle.hash, lambda: bundle)


@dataclass(frozen=True)
class Program:
    spec: Spec
    memory_signs: tuple[bytes, ...]
    """What its language prints when it dies for lack of memory."""


class Programs:
    """A cache in the sandbox's workspace, which any number of processes may share."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._workspace = sandbox.workspace

    def prepare(self, entrant: Entrant, game: str, memory_mib: int) -> Program:
        """Raises a `start` Fault if the bot does not build."""
        place = self._workspace / entrant.hash
        if not place.exists():
            self._install(entrant.load(), place)
        about = json.loads((place / "about.json").read_bytes())
        preload = preload_for(game) + (("numpy", "numpy.random") if about["numpy"] else ())
        memory = (memory_mib + PYTHON_MIB + NUMPY_MIB * about["numpy"]) * MIB
        spec = Spec(memory, place / "bot", script=about["entry"], preload=preload)
        return Program(spec, (b"MemoryError", b"Cannot allocate memory"))

    def _install(self, bundle: Bundle, place: Path) -> None:
        if bundle.language != "python":
            raise HostFailure(f"This host cannot run {bundle.language} bots.")
        sources = (content for name, content in bundle.files.items() if name.endswith(".py"))
        about = {"entry": bundle.entry, "numpy": any(re.search(rb"\bnumpy\b", source) for source in sources)}
        with tempfile.TemporaryDirectory(dir=self._workspace) as temporary:
            draft = Path(temporary, "draft")
            bundle.write_to(draft / "bot")
            (draft / "about.json").write_text(json.dumps(about))
            draft.chmod(0o755)
            with suppress(OSError):  # Another process got there first.
                draft.rename(place)
