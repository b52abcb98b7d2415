"""The languages that a bot may be written in, and how their files are recognised."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from arena.intake.limits import MIB


@dataclass(frozen=True, slots=True)
class Language:
    name: str
    title: str
    entry: str
    """The usual name of the entry file."""
    suffixes: tuple[str, ...]
    """The endings of files that can be an entry file."""
    headers: tuple[str, ...] = ()
    """The endings of other source files."""


LANGUAGES = {
    language.name: language
    for language in (
        Language("python", "Python", "main.py", (".py",)),
        Language("cpp", "C++", "main.cpp", (".cpp", ".cc", ".cxx"), (".h", ".hpp", ".hh", ".hxx", ".ipp")),
        Language("rust", "Rust", "main.rs", (".rs",)),
        Language("javascript", "JavaScript", "main.js", (".js", ".mjs", ".cjs")),
        Language("java", "Java", "Main.java", (".java",)),
    )
}
_BY_SUFFIX = {suffix: language for language in LANGUAGES.values() for suffix in language.suffixes}

_JAVA_PROSE = re.compile(
    r'//[^\n]*|/\*.*?(?:\*/|\Z)|""".*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*+"?|\'(?:\\.|[^\'\\\n])*+\'?', re.DOTALL
)
_JAVA_LANDMARK = re.compile(
    r"[{}]|\bpublic\b|\bpackage\s++(?P<package>[\w$.]++)|\b(?P<main>void\s++main\s*+\()"
    r"|(?<!\.)\b(?:class|interface|enum|record)\s++(?P<type>[\w$]++)"
)


def suffix(path: str) -> str:
    return PurePosixPath(path).suffix.lower()


def language_of(path: str) -> Language | None:
    """The language of a file that could be an entry file."""
    return _BY_SUFFIX.get(suffix(path))


@dataclass(slots=True)
class JavaOutline:
    """The declarations that decide a Java file's name, and which class to run."""

    package: str | None = None
    public_type: str | None = None
    main_type: str | None = None


def java_outline(source: bytes) -> JavaOutline:
    """Finds a file's package, its public top-level type and the top-level type that has `main`."""
    outline = JavaOutline()
    depth, public, current = 0, False, None
    for found in _JAVA_LANDMARK.finditer(_JAVA_PROSE.sub(" ", source[:MIB].decode(errors="replace"))):
        if found[0] in "{}":
            depth += 1 if found[0] == "{" else -1
        elif found["main"] and depth == 1:
            outline.main_type = outline.main_type or current
        elif depth > 0:
            continue
        elif found["package"]:
            outline.package = found["package"]
        elif found["type"]:
            current = found["type"]
            if public:
                outline.public_type = outline.public_type or current
        elif found[0] == "public":
            public = True
    return outline
