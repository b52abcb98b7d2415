"""Finds a Java project's main class, sources and resources, as Maven or Gradle would."""

import posixpath
import re

from arena.intake.languages import java_outline
from arena.intake.projects.tree import Tree, is_aside, is_test, joined, unique

MAVEN_SOURCES = "main/java/"

_MANIFESTS = ("pom.xml", "build.gradle", "build.gradle.kts")
_MAIN_CLASS = re.compile(r"main-?class(?:name)?(?:\.set)?\W{1,12}([\w.]++)", re.IGNORECASE)
_FOLDER = re.compile(r"(?:<directory>(?:\$\{[\w.]++\}/)?|srcDirs?\W{1,8})([\w./-]{1,200})")
_RESOURCES = re.compile(r"(?:.*?/)??res(?:ources)?(?=/)")
_MOST = 20
"""The most manifests, main classes or resource folders that are followed."""


def declared_entries(tree: Tree) -> list[str]:
    """The files of the main classes that Maven's or Gradle's files name."""
    classes = [name for path in _manifests(tree) for name in _MAIN_CLASS.findall(tree.manifest(path))]
    endings = tuple(f"/{name.replace('.', '/')}.java" for name in classes[:_MOST])
    return [path for path in tree.ending(".java") if f"/{path}".endswith(endings)]


def programs(tree: Tree) -> list[str]:
    """The files with a `main` method."""
    files = [path for path in tree.own_sources() if path.endswith(".java")]
    return [path for path in files if java_outline(tree.text(path).encode()).main_type]


def sources(tree: Tree, entry: str) -> list[str]:
    """The files to compile: no tests, tools or old versions. A package may have any name."""
    files = [path for path in tree.ending(".java") if posixpath.basename(path) != "module-info.java"]
    if MAVEN_SOURCES in entry:
        files = [path for path in files if MAVEN_SOURCES in path]
    return sorted(
        path
        for path in files
        if path == entry or not is_aside(joined(_source_root(tree, path), posixpath.basename(path)))
    )


def resource_folders(tree: Tree, entry: str) -> list[str]:
    """The folders that belong on the class path. The entry file's own module comes first."""
    root = _source_root(tree, entry)
    usual = [
        found[0] for path in tree.paths if (found := _RESOURCES.match(path)) and not is_aside(found[0] + "/")
    ]
    usual.sort(key=lambda folder: -len(posixpath.commonprefix([folder, root])))
    declared = [
        joined(posixpath.dirname(path), folder)
        for path in _manifests(tree)
        for folder in _FOLDER.findall(tree.manifest(path))[:_MOST]
    ]
    folders = [each for each in (*declared, *usual, root) if each and not each.startswith(("/", ".."))]
    return [folder for folder in unique(folders) if not is_test(f"{folder}/")][:_MOST]


def _source_root(tree: Tree, path: str) -> str:
    """The file's folder, without the folders of its package."""
    package = java_outline(tree.text(path).encode()).package or ""
    return f"/{posixpath.dirname(path)}".removesuffix(f"/{package.replace('.', '/')}").lstrip("/")


def _manifests(tree: Tree) -> list[str]:
    return tree.named(*_MANIFESTS)[:_MOST]
