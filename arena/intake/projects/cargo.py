"""Finds the crates that make up a Cargo project's program."""

import posixpath
import re
from dataclasses import dataclass

from arena.intake.projects.tree import Tree, field, is_aside, joined

_MOST_LIBRARIES = 6


@dataclass(frozen=True)
class Crate:
    name: str
    root: str
    edition: str
    features: list[str]
    uses: dict[str, str]
    """The crates that it may name, and each one's own name."""
    environment: dict[str, str]
    needs_registry: bool


def declared_entries(tree: Tree) -> list[str]:
    entries = []
    for path in [path for path in tree.named("Cargo.toml") if not is_aside(path)][: _MOST_LIBRARIES + 1]:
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
    workspace, top = field(tree.toml(above[0]), dict, "workspace"), posixpath.dirname(above[0])
    libraries: dict[str, Crate | None] = {}

    def library(folder: str) -> Crate | None:
        if folder not in libraries and len(libraries) < _MOST_LIBRARIES:
            libraries[folder] = None
            manifest = tree.toml(joined(folder, "Cargo.toml"))
            root = joined(folder, field(manifest, str, "lib", "path") or "src/lib.rs")
            if root in tree:
                name = field(manifest, str, "lib", "name") or field(manifest, str, "package", "name")
                ordered.append(crate(folder, _identifier(name), root))
                libraries[folder] = ordered[-1]
        return libraries.get(folder)

    def crate(folder: str, name: str, root: str) -> Crate:
        manifest = tree.toml(joined(folder, "Cargo.toml"))
        facts = {
            key: field(manifest, str, "package", key) or field(workspace, str, "package", key)
            for key in ("name", "version", "description", "edition", "license", "repository", "homepage")
        }
        facts["authors"] = ":".join(map(str, field(manifest, list, "package", "authors")))
        parts = re.split(r"[.+-]", facts["version"])
        facts |= zip(("version_major", "version_minor", "version_patch"), parts, strict=False)
        environment = {
            f"CARGO_PKG_{key.upper()}": text[:500].replace("\0", "") for key, text in facts.items()
        }
        uses, needs_registry = {}, False
        if own := library(folder):
            uses[own.name] = own.name
        for alias, dependency in field(manifest, dict, "dependencies").items():
            shared = field(dependency, bool, "workspace")
            path = (
                field(workspace, str, "dependencies", alias, "path")
                if shared
                else field(dependency, str, "path")
            )
            if path and (used := library(joined(top if shared else folder, path))):
                uses[used.name if not field(dependency, str, "package") else _identifier(alias)] = used.name
            needs_registry |= not path
        features = [each for each in field(manifest, list, "features", "default") if isinstance(each, str)]
        return Crate(
            name,
            root,
            facts["edition"] if re.fullmatch(r"20\d\d", facts["edition"]) else "2015",
            [each for each in features[:50] if re.fullmatch(r"[\w-]{1,64}", each)],
            dict(list(uses.items())[:50]),
            environment | {"CARGO_MANIFEST_DIR": folder or "."},
            needs_registry,
        )

    ordered: list[Crate] = []
    program = crate(posixpath.dirname(above[-1]), "bot_program", entry)
    return [*ordered, program]


def _identifier(name: str) -> str:
    return re.sub(r"\W", "_", name[:64], flags=re.ASCII)
