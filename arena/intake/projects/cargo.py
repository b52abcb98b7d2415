"""Finds the crates that make up a Cargo project's program."""

import posixpath
import re
from dataclasses import dataclass
from typing import Any

from arena.intake.projects.tree import Tree, field, is_aside, joined

MOST_LIBRARIES = 20
_MOST_NAMES = 50
"""The most features or dependencies that are read of one crate."""
_FACTS = ("name", "version", "description", "license", "repository", "homepage")


@dataclass(frozen=True)
class Crate:
    name: str
    root: str
    edition: str
    features: list[str]
    uses: dict[str, str]
    """Maps the name by which it imports each other crate to that crate's own name."""
    environment: dict[str, str]


def declared_entries(tree: Tree) -> list[str]:
    """The root file of each program that Cargo would build."""
    entries = []
    for path in [path for path in tree.named("Cargo.toml") if not is_aside(path)][: MOST_LIBRARIES + 1]:
        folder, manifest = posixpath.dirname(path), tree.toml(path)
        roots = [joined(folder, field(each, str, "path")) for each in field(manifest, list, "bin")]
        roots += [each for each in tree.ending(".rs") if posixpath.dirname(each) == joined(folder, "src/bin")]
        default = joined(folder, f"src/bin/{field(manifest, str, 'package', 'default-run')}.rs")
        entries += [default] if default in tree else [*roots, joined(folder, "src/main.rs")]
    return [path for path in entries if path in tree and path.endswith(".rs")]


def crates(tree: Tree, entry: str) -> list[Crate]:
    """In the order to build them, with the program last. Empty if the entry file is in no Cargo package."""
    above = [path for path in tree.named("Cargo.toml") if entry.startswith(path.removesuffix("Cargo.toml"))]
    if not above:
        return []
    workspace = _Workspace(tree, posixpath.dirname(above[0]))
    program = workspace.crate(posixpath.dirname(above[-1]), "bot_program", entry, ["default"])
    return [*workspace.libraries, program]


class _Workspace:
    def __init__(self, tree: Tree, folder: str) -> None:
        self._tree, self._folder = tree, folder
        self._shared = field(self._manifest(folder), dict, "workspace")
        self._by_folder: dict[str, Crate | None] = {}
        self.libraries: list[Crate] = []
        """Each comes after those that it uses."""

    def crate(self, folder: str, name: str, root: str, wanted: list[Any]) -> Crate:
        """`wanted` holds the features that are asked of it."""
        manifest = self._manifest(folder)
        uses = {own.name: own.name} if (own := self._library(folder, wanted)) else {}
        for alias, dependency in list(field(manifest, dict, "dependencies").items())[:_MOST_NAMES]:
            base = folder
            if field(dependency, bool, "workspace"):
                base, dependency = self._folder, field(self._shared, dict, "dependencies", alias) | dependency
            if path := field(dependency, str, "path"):
                default = ["default"] if dependency.get("default-features", True) else []
                if used := self._library(joined(base, path), default + field(dependency, list, "features")):
                    uses[_identifier(alias) if "package" in dependency else used.name] = used.name
        edition = self._fact(manifest, "edition")
        edition = edition if re.fullmatch(r"20\d\d", edition) else "2015"
        return Crate(name, root, edition, _features(manifest, wanted), uses, self._variables(folder))

    def _library(self, folder: str, wanted: list[Any]) -> Crate | None:
        if folder not in self._by_folder and len(self._by_folder) < MOST_LIBRARIES:
            self._by_folder[folder] = None  # This stops a library from using itself.
            manifest = self._manifest(folder)
            root = joined(folder, field(manifest, str, "lib", "path") or "src/lib.rs")
            if root in self._tree:
                name = field(manifest, str, "lib", "name") or field(manifest, str, "package", "name")
                self._by_folder[folder] = library = self.crate(folder, _identifier(name), root, wanted)
                self.libraries.append(library)
        return self._by_folder.get(folder)

    def _variables(self, folder: str) -> dict[str, str]:
        """What Cargo sets for `env!` to read."""
        manifest = self._manifest(folder)
        facts = {key: self._fact(manifest, key) for key in _FACTS}
        facts["authors"] = ":".join(map(str, field(manifest, list, "package", "authors")))
        parts = re.split(r"[.+-]", facts["version"])
        facts |= zip(("version_major", "version_minor", "version_patch"), parts, strict=False)
        variables = {f"CARGO_PKG_{key.upper()}": text[:500].replace("\0", "") for key, text in facts.items()}
        return variables | {"CARGO_MANIFEST_DIR": folder or "."}

    def _fact(self, manifest: dict[str, Any], key: str) -> str:
        return field(manifest, str, "package", key) or field(self._shared, str, "package", key)

    def _manifest(self, folder: str) -> dict[str, Any]:
        return self._tree.toml(joined(folder, "Cargo.toml"))


def _features(manifest: dict[str, Any], wanted: list[Any]) -> list[str]:
    """The wanted features, and those that they turn on."""
    declared = field(manifest, dict, "features")
    enabled: list[str] = []
    pending = wanted[:_MOST_NAMES]
    while pending and len(enabled) < _MOST_NAMES:
        name = str(pending.pop())
        if name in declared and name not in enabled and re.fullmatch(r"[\w-]{1,64}", name):
            enabled.append(name)
            pending += field(declared, list, name)[:_MOST_NAMES]
    return enabled


def _identifier(name: str) -> str:
    return re.sub(r"\W", "_", name[:64], flags=re.ASCII)
