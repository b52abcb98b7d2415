"""Finds the programs that a CMakeLists.txt describes."""

import itertools
import posixpath
import re
from collections import defaultdict
from contextlib import suppress

from arena.intake.projects.cmake_language import Interpreter, matches, parse
from arena.intake.projects.targets import GENERATED, SOURCE_SUFFIXES, Target, TooMuchWork
from arena.intake.projects.tree import Tree, is_aside, joined, stem, unique

_TOP = "/@source"
"""Stands for the bot's folder, since CMake's own variables hold absolute paths."""
_HOST = {
    "UNIX": "1",
    "LINUX": "1",
    "CMAKE_SYSTEM_NAME": "Linux",
    "CMAKE_CXX_COMPILER_ID": "GNU",
    "CMAKE_COMPILER_IS_GNUCXX": "1",
    "CMAKE_BUILD_TYPE": "Release",
    "PROJECT_IS_TOP_LEVEL": "1",
    "CMAKE_BINARY_DIR": GENERATED,
}
_KEYWORDS = ("PRIVATE", "PUBLIC", "INTERFACE", "SYSTEM", "BEFORE", "AFTER")
_PLACEHOLDER = re.compile(r"@(\w++)@|\$\{(\w++)\}")
_SWITCH = re.compile(r"^#cmakedefine(01)? ++(\w++)(.*)", re.MULTILINE)


def cmake_targets(tree: Tree) -> list[Target]:
    """The executables of the CMakeLists.txt nearest the top."""
    lists = [path for path in tree.named("CMakeLists.txt") if not is_aside(path)]
    if not lists:
        return []
    project, targets = _Project(tree), []
    folder = joined(_TOP, posixpath.dirname(lists[0]))
    with suppress(TooMuchWork):
        project.variables |= _HOST | {"CMAKE_SOURCE_DIR": folder}
        project.enter(folder)
        for name in project.executables:
            targets.append(project.linked(name))
    return targets


class _Project(Interpreter):
    def __init__(self, tree: Tree) -> None:
        super().__init__()
        self._tree = tree
        self._paths = [f"{_TOP}/{path}" for path in tree.paths]
        self.executables: list[str] = []
        self._targets: dict[str, Target] = defaultdict(Target)
        self._links: dict[str, list[str]] = defaultdict(list)
        self._shared = Target()
        """Holds the settings that were made for a whole folder. Every target gets them."""

    def enter(self, folder: str) -> None:
        scope = {"CMAKE_CURRENT_SOURCE_DIR": folder, "CMAKE_CURRENT_LIST_DIR": folder}
        scope["CMAKE_CURRENT_BINARY_DIR"] = GENERATED + folder.removeprefix(self.value("CMAKE_SOURCE_DIR"))
        self.run(parse(self._text(f"{folder}/CMakeLists.txt")), scope)

    def linked(self, name: str) -> Target:
        """The executable, together with every library that it needs."""
        names = [name]
        for each in names:
            self.budget.spend(len(names) * len(self._links[each]))
            names += [other for other in unique(self._links[each]) if other not in names]
        # The executable's own flags come last, so that they win.
        parts = [self._shared, *(self._targets[each] for each in reversed(names))]
        self.budget.spend(sum(len(part.sources) + len(part.includes) + len(part.flags) for part in parts))
        flags = [flag.replace(_TOP, ".") for part in parts for flag in part.flags]
        if "OpenMP::OpenMP_CXX" in names:
            flags.append("-fopenmp")
        return Target(
            [_from_top(path) for part in parts for path in part.sources],
            [_from_top(path) for part in reversed(parts) for path in part.includes],
            flags,
            self._shared.generated,
        )

    def perform(self, name: str, arguments: list[str]) -> None:
        first, *rest = arguments
        if name.startswith("target_") or name in ("add_executable", "add_library"):
            self._describe(name, first, [word for word in rest if word not in _KEYWORDS])
        self._assign(name, first, rest)
        match name:
            case "add_subdirectory":
                self.enter(self._path(first))
            case "include":
                before, path = self.value("CMAKE_CURRENT_LIST_DIR"), self._path(first)
                self.variables["CMAKE_CURRENT_LIST_DIR"] = posixpath.dirname(path)
                self.run(parse(self._text(path)))
                self.variables["CMAKE_CURRENT_LIST_DIR"] = before
            case "include_directories":
                self._shared.includes += [self._path(word) for word in arguments if word not in _KEYWORDS]
            case "add_definitions" | "add_compile_options":
                self._shared.flags += arguments
            case "add_compile_definitions":
                self._shared.flags += map(_definition, arguments)
            case "set_target_properties" | "set_property" if "CXX_STANDARD" in arguments[:-1]:
                target = self._targets[rest[0] if first == "TARGET" else first]
                target.flags.append(f"-std=c++{arguments[arguments.index('CXX_STANDARD') + 1]}")
            case "configure_file" if rest:
                self._configure(first, rest[0])

    def _describe(self, command: str, name: str, words: list[str]) -> None:
        """Performs the commands that make a target or add to one."""
        target = self._targets[name]
        if command == "add_executable":
            self.executables.append(name)
        if command.startswith("add_"):
            target.flags += f"{self.value('CMAKE_CXX_FLAGS')} {self.value('CMAKE_CXX_FLAGS_RELEASE')}".split()
            target.flags += [f"-std=c++{standard}" for standard in self.items("CMAKE_CXX_STANDARD")]
            if self.test(["CMAKE_INCLUDE_CURRENT_DIR"]):
                target.includes.append(self._path("."))
        match command:
            case "add_executable" | "add_library" | "target_sources":
                target.sources += [
                    self._path(word) for word in words if word.lower().endswith(SOURCE_SUFFIXES)
                ]
                # A word may name another target, as in an alias or an object library.
                self._links[name] += [word for word in words if word in self._targets]
            case "target_link_libraries":
                self._links[name] += words
            case "target_include_directories":
                target.includes += map(self._path, words)
            case "target_compile_definitions":
                target.flags += map(_definition, words)
            case "target_compile_options":
                target.flags += words
            case "target_precompile_headers":
                headers = [word[1:-1] if word[0] == "<" else _from_top(self._path(word)) for word in words]
                target.flags += [f"-include{header}" for header in headers if "REUSE_FROM" not in words]
            # This sets a minimum, and the default standard already meets every lower one.
            case "target_compile_features" if "cxx_std_23" in words:
                target.flags.append("-std=c++23")

    def _assign(self, command: str, first: str, rest: list[str]) -> None:
        """Performs the commands that set variables."""
        match [command, first, *rest]:
            case ["set", name, *values, "PARENT_SCOPE"]:
                self.outer[name] = ";".join(values)
            case ["set", name, *values] if "CACHE" in values:
                self.variables.setdefault(name, ";".join(values[: values.index("CACHE")]))
            case ["set" | "unset", name, *values]:
                self.variables[name] = ";".join(values)
            case ["option", name, *values]:
                self.variables.setdefault(name, values[-1] if len(values) > 1 else "OFF")
            case ["project", name, *details]:
                self._begin(name, dict(itertools.pairwise(details)).get("VERSION", ""))
            case ["string", "APPEND", name, *values]:
                self.variables[name] = self.value(name) + "".join(values)
            case ["list", action, name, *values]:
                self.variables[name] = ";".join(self._edited(self.items(name), action, values))
            case ["file", "GLOB" | "GLOB_RECURSE", name, *patterns]:
                self.variables[name] = ";".join(self._glob(patterns, recursive=first == "GLOB_RECURSE"))
            case ["aux_source_directory", folder, name]:
                found = [f"{folder}/{posixpath.basename(path)}" for path in self._glob([f"{folder}/*"])]
                self.variables[name] = ";".join([*self.items(name), *found])
            case ["get_filename_component", name, path, "NAME_WE"]:
                self.variables[name] = stem(path)

    def _begin(self, name: str, version: str) -> None:
        """Sets the variables that `project()` sets."""
        self.variables.setdefault("CMAKE_PROJECT_NAME", name)
        self.variables["PROJECT_NAME"] = name
        facts = {"VERSION": version, "SOURCE_DIR": self._path(".")}
        facts["BINARY_DIR"] = self.value("CMAKE_CURRENT_BINARY_DIR")
        facts |= zip(("VERSION_MAJOR", "VERSION_MINOR", "VERSION_PATCH"), version.split("."), strict=False)
        self.variables |= {f"{owner}_{key}": facts[key] for owner in ("PROJECT", name) for key in facts}

    def _edited(self, items: list[str], action: str, values: list[str]) -> list[str]:
        """The items after a `list()` command."""
        match [action, *values]:
            case ["APPEND" | "PREPEND", *added]:
                return items + added
            case ["REMOVE_ITEM", *removed]:
                unwanted = set(removed)
                return [item for item in items if item not in unwanted]
            case ["FILTER", mode, "REGEX", pattern]:
                self.budget.spend(len(items) * len(pattern))
                return [item for item in items if matches(pattern, item) == (mode == "INCLUDE")]
            case ["TRANSFORM", "PREPEND", prefix]:
                self.budget.spend(len(items) * len(prefix))
                return [prefix + item for item in items]
        return items

    def _glob(self, patterns: list[str], recursive: bool = False) -> list[str]:
        base = (
            f"{self._path(patterns[patterns.index('RELATIVE') + 1])}/" if "RELATIVE" in patterns[:-1] else ""
        )
        return [
            path.removeprefix(base)
            for pattern in patterns
            for path in self.budget.glob(self._paths, self._path(pattern), recursive=recursive)
        ]

    def _configure(self, template: str, output: str) -> None:
        """Fills in a header's template, such as version.h.in."""

        def switch(found: re.Match[str]) -> str:
            on = self.test([found[2]])
            if found[1]:  # It is #cmakedefine01.
                return f"#define {found[2]} {on:d}"
            return f"#define {found[2]}{found[3]}" if on else ""

        path = joined(self.value("CMAKE_CURRENT_BINARY_DIR"), output)
        if path.startswith(f"{GENERATED}/"):
            text = _SWITCH.sub(switch, self._text(self._path(template)))
            text = _PLACEHOLDER.sub(lambda found: self.value(found[1] or found[2]), text)
            self._shared.generated[path.removeprefix(f"{GENERATED}/")] = text.replace(_TOP, ".")

    def _path(self, path: str) -> str:
        return joined(self.value("CMAKE_CURRENT_SOURCE_DIR"), path)

    def _text(self, path: str) -> str:
        text = self._tree.manifest(_from_top(path))
        self.budget.spend(len(text))
        return text


def _from_top(path: str) -> str:
    return "" if path == _TOP else path.removeprefix(f"{_TOP}/")


def _definition(word: str) -> str:
    return f"-D{word.removeprefix('-D')}"
