"""Reads package.json and tsconfig.json, and tells a JavaScript project's program from its other files."""

import json
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from arena.intake.projects.tree import Tree, field, is_aside, is_kit, is_test, joined, speaks_protocol, stem

_CONFIG = re.compile(r"(\.conf(ig)?|(^|/)\.\w+rc|(^|/)(gulp|grunt)file)\.[cm]?[jt]s$", re.IGNORECASE)
_OUT_DIR = re.compile(r'^[^/\n]*?"outDir"\s*+:\s*+"([^"\n]{1,200})"', re.MULTILINE)
_PRELOADS = ("-r", "--require", "--import", "--loader")
_MOST_NAMES = 50


def declared_entries(tree: Tree) -> list[str]:
    """The first file that exists among those that package.json names, or that tsc makes of them."""
    package: object = {}
    with suppress(ValueError, RecursionError):
        package = json.loads(tree.manifest("package.json"))
    start = [word.strip("\"'") for word in field(package, str, "scripts", "start").split("&&")[-1].split()]
    names = [word for before, word in pairwise(start) if before not in _PRELOADS]
    for key in ("bin", "main", "exports"):
        names += _paths_in(field(package, dict, key) or field(package, str, key))
    compiled = _OUT_DIR.findall(tree.manifest("tsconfig.json"))[:1]
    if compiled:
        names.append("src/index")
    for name in [joined("", name) for name in names if name.strip("./")][:_MOST_NAMES]:
        name = re.sub(r"\.([cm]?)ts$", r".\1js", name)
        made = [joined(folder, each) for folder in compiled for each in (name, name.removeprefix("src/"))]
        for path in (name, *made):
            for spelling in (path, f"{path}.js", posixpath.join(path, "index.js")):
                if spelling in tree and spelling.endswith("js"):
                    return [spelling]
    return []


def _paths_in(value: object, depth: int = 0) -> Iterator[str]:
    """The paths in `bin` or `exports`, which may be nested by name and by condition."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict) and depth < 4:
        for inner in [value["."]] if "." in value else value.values():
            yield from _paths_in(inner, depth + 1)


def is_config(tree: Tree, path: str) -> bool:
    """Whether a file holds a tool's settings, and is not a bot that merely has such a name."""
    return bool(_CONFIG.search(path)) and not speaks_protocol(tree, path)


def is_uncompiled_typescript(tree: Tree, sources: list[str]) -> bool:
    """Whether there is TypeScript, and none of the sources is made from it or could be a bot without it."""
    typescript = [path for path in tree.ending(".ts", ".mts", ".cts") if not path.endswith(".d.ts")]
    stems = {stem(path) for path in typescript if not (is_aside(path) or is_config(tree, path))}
    return bool(stems) and not any(
        stem(path) in stems or stem(path).lower() == "main" or speaks_protocol(tree, path)
        for path in sources
        if not (is_kit(path) or is_test(path))
    )
