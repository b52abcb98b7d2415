"""A project's files as text, and what their names say about them."""

import posixpath
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

from arena.intake.languages import language_of, suffix
from arena.intake.limits import MAX_PROJECT_FILE_BYTES, MAX_SOURCE_BYTES, MIB
from engines.text import to_text, with_lf
from engines.toml import TomlError, read_toml

T = TypeVar("T")

_TEST = re.compile(
    r"(?i:(^|/)((unit|integration)[-_]?)?(tests?|testing|specs?|__tests__)/"
    r"|(^|/)(bench|benches|benchmarks?|fuzz|xtask|buildSrc|\.storybook)/"
    r"|(^|/)(conftest|tests?|test_[^/]*)\.\w+$|[-_.](tests?|spec)\.\w+$)|[a-z]Tests?\.java$"
)
_SPARE = re.compile(
    r"(^|/)(\.[^/]+|old([-_ \d][^/]*)?|[^/]*[-_ ]old|backups?|archived?|attic|legacy|previous|versions?|v\d+"
    r"|tools?|scripts?|docs?"
    r"|examples|samples|experiments|build|target|out)/|^(setup|noxfile)\.py$|(^|/)build\.rs$",
    re.IGNORECASE,
)
# Java's package folders may have any name, such as tools/, so they are cut off before a path is judged.
_JAVA_PACKAGES = re.compile(r"(?<=main/java/).*")
_READY = re.compile(r"""["']ready\b|\bready(:|=True)""")
_KIT = re.compile(r"\bkit\b", re.IGNORECASE)
_RUN = re.compile(r"\brun ?\(")
_TEST_LIBRARY = re.compile(r"gtest|doctest|[Cc]atch2|catch\.hpp|junit|pytest|unittest|node:test|#\[test\]")
# These two match comments. They match strings as well, so that a comment's mark in a string is left alone.
_PROSE = re.compile(
    r'//[^\n]*|/\*.*?(?:\*/|\Z)|(?P<string>"(?:\\.|[^"\\\n])*+"?|\'(?:\\.|[^\'\\\n])*+\'?)', re.DOTALL
)
_PYTHON_PROSE = re.compile(
    r"#[^\n]*|(?<![^\n])[ \t]*+r?(\"{3}|'{3}).*?(?:\1|\Z)"
    r"|(?P<string>(\"{3}|'{3}).*?(?:\3|\Z)|\"(?:\\.|[^\"\\\n])*+\"?|'(?:\\.|[^'\\\n])*+'?)",
    re.DOTALL,
)


class Tree:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = files
        self._texts: dict[str, str] = {}
        self.paths = sorted(files, key=lambda path: (path.count("/"), path))
        """Those nearest the top come first."""

    def __contains__(self, path: str) -> bool:
        return path in self._files

    def named(self, *names: str) -> list[str]:
        return [path for path in self.paths if posixpath.basename(path) in names]

    def ending(self, *suffixes: str) -> list[str]:
        return [path for path in self.paths if suffix(path) in suffixes]

    def own_sources(self) -> list[str]:
        """The files that could be an entry file, without tests, old versions and the like."""
        return [path for path in self.paths if language_of(path) and not is_aside(path)]

    def words(self, *suffixes: str) -> set[str]:
        return {word for path in self.ending(*suffixes) for word in re.findall(r"\w+", self.code(path))}

    def text(self, path: str) -> str:
        """The file's first MiB. It is empty if the file is missing or is not text."""
        if path not in self._texts:
            self._texts[path], data = "", self._files.get(path, b"")
            if len(data) > MAX_SOURCE_BYTES:  # Only UTF-8 may be this large: see `clean_source`.
                self._texts[path] = with_lf(data[: 4 * MIB].decode(errors="ignore")[:MIB])
            elif data:
                with suppress(UnicodeError):
                    self._texts[path] = with_lf(to_text(data)[:MIB])
        return self._texts[path]

    def code(self, path: str) -> str:
        """The text without comments or docstrings."""
        if suffix(path) == ".py":
            return _PYTHON_PROSE.sub(lambda found: found["string"] or "", self.text(path))
        return _PROSE.sub(lambda found: found["string"] or " ", self.text(path))

    def manifest(self, path: str) -> str:
        """The text of a build tool's file. It is empty if the file is too large to be one."""
        return self.text(path) if len(self._files.get(path, b"")) <= MAX_PROJECT_FILE_BYTES else ""

    def toml(self, path: str) -> dict[str, Any]:
        try:
            return read_toml(self.manifest(path))
        except TomlError:
            return {}


def field(table: object, kind: type[T], *keys: str) -> T:
    """The value under these nested keys, or an empty `kind` if it is missing or of another type."""
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table if isinstance(table, kind) else kind()


def joined(folder: str, path: str) -> str:
    """A path that a manifest in `folder` gives, as a path from the top. The top itself is ""."""
    whole = posixpath.normpath(posixpath.join(folder, path.replace("\\", "/")))
    return "" if whole == "." else whole


def stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def unique(items: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(items))


def is_test(path: str) -> bool:
    """Whether its name marks a file as a test, a benchmark or a helper of the build, and so never a bot."""
    return _TEST.search(_JAVA_PACKAGES.sub("", path)) is not None


def is_aside(path: str) -> bool:
    """Whether its name marks a file as a test, a tool, an example, an old version or a build's output."""
    return is_test(path) or _SPARE.search(_JAVA_PACKAGES.sub("", path)) is not None


def is_kit(path: str) -> bool:
    """Whether it is one of the files that a starter brings."""
    return stem(path).lower() in ("kit", "json")


def speaks_protocol(tree: Tree, path: str) -> bool:
    """Whether the file seems to answer the start message, by itself or through a kit's `run`."""
    text = tree.text(path)
    answers = _READY.search(text) or (_KIT.search(text) and _RUN.search(text))
    return bool(answers) and not (is_test(path) and _TEST_LIBRARY.search(text))
