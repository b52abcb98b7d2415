"""What the readers of CMake and Make files share: the program that they find, and a limit on their work."""

import posixpath
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

SOURCE_SUFFIXES = (".cpp", ".cc", ".cxx", ".c++", ".c")
GENERATED = "/@build"
"""Stands for the build folder, in the paths of headers that the build tool would have written."""

_STEPS = 2_000_000
_DEPTH = 40


@dataclass
class Target:
    """A program, with the libraries that it links. Paths are from the top of the bot's folder."""

    sources: list[str] = field(default_factory=list)
    includes: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    """As the manifest gives them. They are the author's text, and must be checked before use."""
    generated: dict[str, str] = field(default_factory=dict)
    """Headers to write, by their paths under GENERATED."""


class TooMuchWork(Exception):
    """A manifest loops, or expands to far more than any real one."""


class Budget:
    """Counts work, at about one step for each character expanded or name compared."""

    def __init__(self) -> None:
        self._left = _STEPS

    def spend(self, steps: int, depth: int = 0) -> None:
        self._left -= steps + 1
        if self._left < 0 or depth > _DEPTH:
            raise TooMuchWork

    def glob(self, paths: list[str], pattern: str, *, recursive: bool = False) -> list[str]:
        """The paths that match. If `recursive`, the pattern's last part may match in any subfolder."""
        self.spend(len(paths) + 20 * len(pattern))
        *folders, name = pattern.split("/")
        return sorted(
            path
            for path in paths
            if (path.count("/") >= len(folders) if recursive else path.count("/") == len(folders))
            and fnmatchcase(posixpath.basename(path), name)
            and all(map(fnmatchcase, path.split("/"), folders))
        )
