"""Reads the scripts of pyproject.toml, and finds the name of a package that came without its folder."""

import re
import sys
from textwrap import dedent

from arena.intake.projects.tree import Tree, field
from arena.sandbox.runtime import PYTHON_PACKAGES

REST_OF_BLOCK = r".*+(?:\n(?:[ \t)].*+)?$)*+"
"""A pattern for the rest of a line, and the indented lines that follow it."""

_IMPORT = re.compile(r"^(?:from|import) (\w++)(?:(?:\.| import \(?)(\w++))?", re.MULTILINE)
_ALWAYS_RUN = re.compile(rf"^(?:def (?:main|choose)\(|if __name__ ==).*+({REST_OF_BLOCK})", re.MULTILINE)
_RELATIVE_IMPORT = re.compile(r"^from \.", re.MULTILINE)


def declared_entries(tree: Tree) -> dict[str, str]:
    """The file of each script that pyproject.toml declares, and the function that the script calls."""
    manifest = tree.toml("pyproject.toml")
    scripts = field(manifest, dict, "project", "scripts") or field(
        manifest, dict, "tool", "poetry", "scripts"
    )
    entries: dict[str, str] = {}
    for script in scripts.values():
        if found := re.fullmatch(r"([\w.]++) ?: ?(\w++)", str(script)):
            module = found[1].replace(".", "/")
            for path in (root + module + end for root in ("", "src/") for end in (".py", "/__init__.py")):
                if path in tree:
                    entries.setdefault(path, found[2])
    return entries


def function_to_call(tree: Tree, entry: str) -> str:
    """The function that starts the bot, if pyproject.toml names one and the file does not use it itself."""
    function, code = declared_entries(tree).get(entry, ""), tree.code(entry)
    is_used = "__main__" in code or re.search(rf"(?m)^(?!def |from |import )\S.*\b{function}\b", code)
    return "" if is_used else function


def package_name(tree: Tree, entry: str, wrapper: str) -> str | None:
    """The name by which the bot imports its own top folder. `wrapper` is that folder's name, if known."""
    own = {part.partition(".")[0] for path in tree.paths for part in path.split("/")}
    taken = {*sys.stdlib_module_names, *PYTHON_PACKAGES, *own}
    at_top = {path.partition("/")[0].removesuffix(".py") for path in tree.paths}
    is_package = "__init__.py" in tree or "__main__.py" in tree
    if "sys.modules[" in tree.code(entry):  # The bot gives its package a name by itself.
        return None
    # A file that the entry never imports proves nothing, unless the entry needs a package in any case.
    for path in tree.ending(".py") if _RELATIVE_IMPORT.search(tree.code(entry)) else [entry]:
        for name, module in _certain_imports(tree.code(path)):
            if name not in taken and (name == wrapper or (is_package and module in at_top)):
                return name
    return None


def _certain_imports(code: str) -> list[tuple[str, str]]:
    """The package and the first name under it, for each import that is neither optional nor conditional."""
    return _IMPORT.findall("\n".join([code, *map(dedent, _ALWAYS_RUN.findall(code))]))
