"""Decides which of a C++ project's files make up the program that starts in the entry file."""

import posixpath
import re
from collections import defaultdict
from dataclasses import replace

from arena.intake.projects.cmake import cmake_targets
from arena.intake.projects.makefile import make_targets
from arena.intake.projects.targets import SOURCE_SUFFIXES, Target
from arena.intake.projects.tree import Tree, is_aside, joined, stem, unique

_INCLUDE = re.compile(r'^[ \t]*+#[ \t]*+include[ \t]*+["<]([^">\n]++)', re.MULTILINE)
# A file that includes one of these is a program of its own, since the test library supplies `main`.
_TEST_HEADER = re.compile(
    r'^#include *["<](gtest/|gmock/|catch2/|benchmark/|boost/test/|doctest/)', re.MULTILINE
)
_LANDMARK = re.compile(
    r"^[ \t]*+#[ \t]*+(?P<directive>if|ifdef|ifndef|elif|else|endif|define)\b(?P<rest>.*)"
    r'|"(?:\\.|[^"\\\n])*+"?|(?P<main>\b(?:int|int32_t|auto|signed)\s++main\s*+\()',
    re.MULTILINE,
)
_PREDEFINED = ("1", "__cplusplus", "__GNUC__", "__linux__", "__unix__")
_FUNCTION = re.compile(
    r"^(?!static|inline|template|constexpr)\w[^\n(){};=]{0,200}?([\w:]++)\([^(){};]{0,400}+\)[\w\s]{0,40}+\{",
    re.MULTILINE,
)
_OLD_NAME = re.compile(r"[-_ .(](old|bak|backup|copy|orig|prev|v?\d+)\b|/old|^old", re.IGNORECASE)
# A project's own header of such a name must not hide the system's.
_SYSTEM_HEADERS = ("time.h", "string.h", "strings.h", "math.h", "limits.h", "memory.h", "signal.h")
_MOST_INCLUDE_FOLDERS = 100


def declared_entries(tree: Tree) -> list[str]:
    """The files with a `main` among the programs that CMake or Make would build."""
    sources = unique(path for target in _targets(tree) for path in target.sources)
    return [path for path in sources if has_main(tree, path)]


def programs(tree: Tree) -> list[str]:
    """The files with a `main`."""
    return [path for path in tree.ending(*SOURCE_SUFFIXES) if not is_aside(path) and has_main(tree, path)]


def declared_program(tree: Tree, entry: str) -> Target | None:
    """The program of the project's CMakeLists.txt or Makefile that the entry file belongs to."""
    # Intake renames Main.cc and the like to main.cpp, while the manifest still has the old name.
    entry_name = posixpath.splitext(entry)[0].lower()
    for target in _targets(tree):
        sources = unique(
            entry if path not in tree and posixpath.splitext(path)[0].lower() == entry_name else path
            for path in target.sources
        )
        if entry in sources:
            return replace(target, sources=[path for path in sources if path in tree])
    return None


def inferred_program(tree: Tree, entry: str) -> Target:
    """The program as the files alone suggest: without tests, old versions and other programs."""
    headers = _Headers(tree)
    sources = [path for path in tree.ending(*SOURCE_SUFFIXES) if path != entry]
    other_programs = {
        path for path in sources if has_main(tree, path) or _TEST_HEADER.search(tree.code(path))
    }
    sources = sorted(
        (path for path in sources if path not in other_programs),
        key=lambda path: (is_aside(path), bool(_OLD_NAME.search(path)), -_closeness(path, entry)),
    )
    namesakes = defaultdict(list)
    for path in sources:
        namesakes[stem(path)].append(path)

    # First come the files that the entry file leads to: each header, and the source file named after it.
    reached, chosen, included = [entry], {entry: None}, set()
    for path in reached:
        for header in headers.included_by(path):
            if header not in included:
                included.add(header)
                reached.append(header)
                partners = [p for p in namesakes[stem(header)] if is_aside(header) or not is_aside(p)]
                if partners and header not in partners:
                    partner = max(partners, key=lambda each: _closeness(each, header))
                    chosen[partner] = None
                    reached.append(partner)

    # Any other file is linked too, unless it belongs elsewhere or defines a shared function a second time.
    elsewhere = {posixpath.dirname(path) for path in other_programs} - {
        posixpath.dirname(path) for path in reached
    }
    declared = {word for path in (entry, *included) for word in re.findall(r"\w+", tree.code(path))}
    defined = {name for path in chosen for name in _functions(tree, path)}
    for path in sources:
        if path not in chosen and not is_aside(path) and posixpath.dirname(path) not in elsewhere:
            functions = _functions(tree, path)
            if not any(name in declared for name, _ in functions & defined):
                chosen[path] = None
                defined |= functions
                included.update(headers.included_by(path))
    return Target([path for path in chosen if path == entry or path not in included], list(headers.folders))


def has_main(tree: Tree, path: str) -> bool:
    """Whether the file defines `main` when it is compiled with no definitions but its own."""
    macros = set(_PREDEFINED)
    branches = [(True, True)]  # For each open #if: whether this branch is compiled, and whether any has been.
    for found in _LANDMARK.finditer(tree.code(path) if "main" in tree.text(path) else ""):
        directive = found["directive"]
        if found["main"] and branches[-1][0]:
            return True
        if not directive:
            continue
        name = next((word for word in re.findall(r"\w+", found["rest"]) if word != "defined"), "")
        holds = (name in macros) != (directive == "ifndef" or found["rest"].lstrip().startswith("!"))
        if directive.startswith("if"):
            branches.append((branches[-1][0] and holds, holds))
        elif directive == "define":
            if branches[-1][0]:
                macros.add(name)
        elif len(branches) > 1:
            done = branches.pop()[1]
            if directive != "endif":
                taken = not done and (holds or directive == "else")
                branches.append((branches[-1][0] and taken, done or taken))
    return False


class _Headers:
    """Finds what an #include means, and remembers the folders that the compiler will need for it."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._by_name = defaultdict(list)
        for path in tree.paths:
            self._by_name[posixpath.basename(path)].append(path)
        self._found: dict[str, str | None] = {}
        self.folders: dict[str, None] = {}

    def included_by(self, path: str) -> list[str]:
        found = []
        for name in unique(_INCLUDE.findall(self._tree.code(path))):
            beside = joined(posixpath.dirname(path), name)
            if beside not in self._tree and name not in self._found:
                self._found[name] = self._search(name, path)
            found.append(beside if beside in self._tree else self._found[name])
        return [header for header in found if header]

    def _search(self, name: str, includer: str) -> str | None:
        if "." not in name or name in _SYSTEM_HEADERS or len(self.folders) > _MOST_INCLUDE_FOLDERS:
            return None
        fitting = [
            path for path in self._by_name[posixpath.basename(name)] if f"/{path}".endswith(f"/{name}")
        ]
        header = max(fitting, key=lambda path: (not is_aside(path), _closeness(path, includer)), default=None)
        if header:
            self.folders[header.removesuffix(name).rstrip("/")] = None
        return header


def _targets(tree: Tree) -> list[Target]:
    return cmake_targets(tree) + make_targets(tree)


def _functions(tree: Tree, path: str) -> set[tuple[str, str]]:
    """The functions that a file defines for others to call: as pairs such as ("plan", "Bot::plan")."""
    return {(name.rpartition(":")[2], name) for name in _FUNCTION.findall(tree.code(path))}


def _closeness(path: str, other: str) -> int:
    """How many folders two paths share from the top."""
    return posixpath.commonprefix([path, other]).count("/")
