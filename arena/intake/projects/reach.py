"""Tells whether a file could be a bot that plays, by following the names that it uses.

The answer errs towards yes, since a yes keeps the entry file that the upload has had since release 0.1.0.
"""

import posixpath
import re
from collections import defaultdict

from arena.intake.languages import Language, language_of, suffix
from arena.intake.limits import MIB
from arena.intake.projects.cpp import has_main
from arena.intake.projects.node import is_config
from arena.intake.projects.python import REST_OF_BLOCK
from arena.intake.projects.tree import Tree, is_kit, is_test, stem

_MOST_CODE = 4 * MIB
_PROTOCOL = re.compile(r"\b(ready\b|stdin\b|cin\b|System\.in\b|input\()")
_COMPUTED_IMPORT = re.compile(
    r"(?<![\w.])(exec|eval)\(|\b(importlib|runpy|__import__)\b"
    r"|\b(require|import)\((?![\"'][./]*+\w[^\"'\n]{0,200}+.\))"
)
_PACKAGE_IMPORT = re.compile(r"\b(require\(|from |import )[\"'](?!\.|node:)")
_MISSING_LIBRARY = re.compile(
    r"^(import (static )?org\.junit|(import|from) pytest|#include <gtest/)", re.MULTILINE
)
_SETTINGS = re.compile(r"^(export default|module\.exports =)", re.MULTILINE)

# How each language spells the files that it loads. Java names only classes.
_LOADS = {
    "python": re.compile(r"\w+"),
    "javascript": re.compile(r"/([\w-]+)"),
    "cpp": re.compile(r'["</]([\w-]++\.[\w.]+)'),
    "rust": re.compile(r'(?:\bmod |["/])([\w-]+)'),
}
# What a compiled file offers to the others, which need not load it.
_OFFERS = {
    "cpp": re.compile(r"\b(?!(?:if|for|while|switch|catch)\b)(\w++)\s?\([^;{}]{0,400}+\{"),
    "java": re.compile(r"\b(?:class|interface|enum|record)\s++(\w+)"),
}
# The parts of a script that do not run when it is loaded: definitions, and the block for a main program.
_DEFERRED = {
    "python": re.compile(
        rf"^(?:(?:@.*+\n)++|(?:(?:async )?def|class) (?P<name>\w++)|(?P<main>if __name__ ==)){REST_OF_BLOCK}",
        re.MULTILINE,
    ),
    "javascript": re.compile(
        r"^(?:(?:export )?(?:(?:async )?function |class |const |let )|(?:module\.)?exports\.)(?P<name>\w++)"
        r"(?: ?\([^()\n]*+\)| = (?:async )?(?:function ?\([^()\n]*+\)|\([^()\n]*+\) =>))?"
        r" ?(?:\{(?:\n(?:[ \t].*+)?)++\}|\{[^{}\n]*+\}|(?<==> )[^;\n]++);?$"
        r"|^(?P<main>if \(require\.main === module\))(?: \{(?:\n(?:[ \t].*+)?)++\}|[^{\n]++)$",
        re.MULTILINE,
    ),
}
# A function that runs only if other code names it. An unusual decorator, or Python itself, may call others.
_PLAIN_FUNCTION = re.compile(
    r"^(?P<indent>[ \t]*+)(?:@(?:\w++\.)?"
    r"(?:\w*method|\w*property|[gs]etter|deleter|\w*cache|\w*contextmanager|override|overload)"
    r"(?:\([\w=]*+\))?\s++){0,3}(?:async )?def (?!__(?:init_subclass|set_name|class_getitem|getattr)__)"
    r"(?P<name>\w++)\((?P<parameters>(?:[^()]++|\([^()]*+\))*+)\)(?P<result>[^:\n]*+)"
    r".*+(?:\n(?:(?P=indent)[ \t].*+)?$)*+",
    re.MULTILINE,
)
_ACTS = re.compile(r"[(@]|\bimport\b")
_STATIC_CODE = re.compile(r"\bstatic (\{|[\w#$]++ ?=[^;\n]{0,200}(\(|[{\[]\n))")
# These pass names on, and call none of them.
_MERE_NAMING = re.compile(
    r"^(?!.* as )(from [\w.]++ import [\w, ]++|(import|export) \{[\w\s,]*+\}"
    r"|const \{[\w\s,]*+\}(?= = require)|module\.exports = \{[\w\s,]*+\})|\bunittest\.main\b",
    re.MULTILINE,
)


def could_play(tree: Tree, entry: str, has_packages: bool) -> bool:
    """Whether the code that `entry` runs may speak the protocol. `has_packages` is for node_modules."""
    language, text = language_of(entry), tree.code(entry)
    assert language is not None
    if is_test(entry) and _MISSING_LIBRARY.search(text) and "#if" not in text:
        return False
    if is_config(tree, entry) and _SETTINGS.search(text):
        return False

    # Sort the code by what would make it run: loading its file, or using one of its names.
    by_file: dict[str, list[str]] = defaultdict(list)
    by_name: dict[str, list[str]] = defaultdict(list)
    running, size = [], 0
    for path in tree.ending(*language.suffixes, *language.headers):
        code = tree.code(path)
        if (size := size + len(code)) > _MOST_CODE or len(tree.text(path)) >= MIB:
            return True
        if path == entry:
            running.append(_set_aside(code, language, by_name, is_entry=True))
        elif is_kit(path) and " run(" in code:
            by_name["run"].append(code)  # Loading a starter's kit for its types starts nothing.
        else:
            on_loading = _set_aside(code, language, by_name, is_entry=False)
            for name in _loaded_as(path):
                by_file[name].append(on_loading)
            for name in _offered(tree, path, language):
                by_name[name].append(code)
        if "bots" in code and "kit" in code and language.name == "python":
            by_name["run"].append("ready")  # This stands for the Python kit, which is not among the files.

    # Follow what the running code loads and names, until it shows a sign of playing or there is no more.
    seen: set[str] = set()
    while running:
        if (code := running.pop()) in seen:
            continue
        seen.add(code)
        if _PROTOCOL.search(code) or (language.name in _DEFERRED and _COMPUTED_IMPORT.search(code)):
            return True
        if has_packages and _PACKAGE_IMPORT.search(code):
            return True
        for name in _LOADS[language.name].findall(code) if language.name in _LOADS else ():
            running += by_file.pop(name, [])
        for name in re.findall(r"\w+", _MERE_NAMING.sub("", code)):
            running += by_name.pop(name, [])
    return False


def _set_aside(code: str, language: Language, by_name: dict[str, list[str]], *, is_entry: bool) -> str:
    """Moves a script's definitions to `by_name`, and returns the code that runs when it is loaded."""

    def what_runs(found: re.Match[str]) -> str:
        if not found["name"]:
            return "" if found["main"] and not is_entry else found[0]
        by_name[found["name"]].append(found[0])
        if language.name == "python":
            return _run_by_defining(found[0]) + "\n"
        return found[0] if _STATIC_CODE.search(found[0]) else ""

    return _DEFERRED[language.name].sub(what_runs, code) if language.name in _DEFERRED else code


def _run_by_defining(definition: str) -> str:
    """The code that Python runs to define a function or a class: default arguments, and a class's body."""

    def calls_in_header(function: re.Match[str]) -> str:
        header = f"{function['parameters']} {function['result']}\n"
        return header if "(" in header else "\n"

    outside = _PLAIN_FUNCTION.sub(calls_in_header, definition)
    outside = re.sub(r"\Aclass \w++(\([^()=]*+\))?", "", outside)
    if not _ACTS.search(outside):
        return ""
    names = {found["name"] for found in _PLAIN_FUNCTION.finditer(definition)}
    return definition if "@" in outside or names & {*re.findall(r"\w+", outside)} else outside


def _loaded_as(path: str) -> list[str]:
    """The names by which another file may load this one."""
    folder, name = posixpath.split(path)
    if stem(name) in ("__init__", "index", "mod"):
        return [name, stem(name), posixpath.basename(folder)]
    return [name, name.partition(".")[0]]


def _offered(tree: Tree, path: str, language: Language) -> set[str]:
    if language.name not in _OFFERS or suffix(path) in language.headers:
        return set()
    is_another_program = language.name == "cpp" and has_main(tree, path)
    return set() if is_another_program else set(_OFFERS[language.name].findall(tree.code(path)))
