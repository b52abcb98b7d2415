"""Finds the entry file of a project that has no single `main` file, from its manifests and conventions."""

import json
import posixpath
import re
from collections.abc import Callable
from contextlib import suppress

from arena.intake.languages import LANGUAGES, java_outline, language_of
from arena.intake.projects import cargo, cpp
from arena.intake.projects.tree import Tree, field, is_aside, joined, stem, unique

_CONFIG = re.compile(r"(\.conf(ig)?|(^|/)\.\w+rc|(^|/)(gulp|grunt)file)\.[cm]?js$", re.IGNORECASE)
_PLAYS = re.compile(r"\bready\b|stdin|\brun\(")


def is_config(tree: Tree, path: str) -> bool:
    """Whether a file holds a tool's settings, and is not a bot that merely has such a name."""
    return bool(_CONFIG.search(path)) and not _PLAYS.search(tree.text(path))


def project_entry(tree: Tree, sources: list[str]) -> str | None:
    """The first rule that fits exactly one of the sources decides."""
    own = [path for path in sources if not is_aside(path)]
    named = [path for path in own if stem(path).lower() in ("main", "__main__", "index")]
    java = [path for path in own if path.endswith(".java")]
    manifests = " ".join(map(tree.manifest, tree.named("pom.xml", "build.gradle", "build.gradle.kts")[:20]))
    classes = re.findall(r"(?i)main-?class(?:name)?(?:\.set)?\W{1,12}([\w.]++)", manifests)
    endings = tuple(f"/{name.replace('.', '/')}.java" for name in classes)
    rules: tuple[Callable[[], list[str]], ...] = (
        lambda: _node_entries(tree)[:1],
        lambda: cpp.declared_entries(tree),
        lambda: cargo.declared_entries(tree),
        lambda: [path for path in java if f"/{path}".endswith(endings)],
        lambda: [path for path in named if path.count("/") == named[0].count("/")],
        lambda: [path for path in java if java_outline(tree.text(path).encode()).main_type],
        lambda: [path for path in own if language_of(path) is LANGUAGES["cpp"] and cpp.has_main(tree, path)],
        lambda: [path for path in own if stem(path) != "__init__"],
    )
    allowed = set(sources)
    for rule in rules:
        found = [path for path in unique(rule()) if path in allowed]
        if len(found) > 1:
            found = [path for path in found if not is_aside(path)]
        if len(found) == 1:
            return found[0]
    return None


def _node_entries(tree: Tree) -> list[str]:
    package: object = {}
    with suppress(ValueError, RecursionError):
        package = json.loads(tree.manifest("package.json"))
    start = field(package, str, "scripts", "start").rpartition("&&")[2].split()
    words = [word.strip("\"'") for word in start[1:] if start[0] == "node" and not word.startswith("-")]
    words += [field(package, str, "bin"), *map(str, field(package, dict, "bin").values())]
    paths = [joined("", word) for word in (*words, field(package, str, "main")) if word]
    spellings = (each for path in paths for each in (path, f"{path}.js", posixpath.join(path, "index.js")))
    return [path for path in spellings if path in tree]
