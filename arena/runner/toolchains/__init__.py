"""How each language is found on this host, built and started."""

from arena.runner.toolchains.java import Java
from arena.runner.toolchains.javascript import JavaScript
from arena.runner.toolchains.native import Cpp, Rust
from arena.runner.toolchains.python import Python
from arena.runner.toolchains.toolchain import Installed, Toolchain, Unavailable

TOOLCHAINS: dict[str, Toolchain] = {
    "python": Python(),
    "cpp": Cpp(),
    "rust": Rust(),
    "javascript": JavaScript(),
    "java": Java(),
}

__all__ = ["TOOLCHAINS", "Installed", "Toolchain", "Unavailable"]
