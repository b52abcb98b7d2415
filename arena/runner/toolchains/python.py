"""Python bots run on Botyard's own interpreter."""

import platform
from pathlib import Path

from arena.runner.engine import with_game
from arena.runner.toolchains.toolchain import Installed, Toolchain, Tools
from arena.sandbox import Spec, added_packages, runtime
from arena.sandbox.spec import MIB

PYTHON_MIB = 64
NUMPY_MIB = 160
"""Address space for the interpreter and for numpy, beside the memory that a bot can count on."""


class Python(Toolchain):
    install = "nothing"
    memory_signs = (b"MemoryError", b"Cannot allocate memory")

    def _find(self) -> Tools:
        return Tools(f"{platform.python_implementation()} {platform.python_version()}", runtime.interpreter())

    def ceiling_mib(self, memory_mib: int, numpy: bool = True) -> int:
        return memory_mib + PYTHON_MIB + NUMPY_MIB * numpy

    def spec(self, bot: Installed, built: Path, game: str, memory_mib: int) -> Spec:
        preload = ("numpy", "numpy.random") if bot.numpy else ()
        may_load_numpy = bot.numpy or added_packages.folder() is not None  # Most added packages do.
        memory = self.ceiling_mib(memory_mib, may_load_numpy) * MIB
        return with_game(Spec(memory, bot.folder, script=bot.entry, call=bot.function, preload=preload), game)
