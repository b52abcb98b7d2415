"""Reads the scripts of pyproject.toml, and finds the name of a package that came without its folder."""

import re
import sys

from arena.intake.projects.tree import Tree, field

_IMPORT = re.compile(r"^([ \t]*+)(?:from|import) (\w++)(?:(?:\.| import \(?)(\w++))?", re.MULTILINE)
_RELATIVE_IMPORT = re.compile(r"^from \.", re.MULTILINE)
_INSTALLED = ("bots", "engines", "numpy", "orjson")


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
    """The function that starts the bot, if pyproject.toml names one and the file does not call it itself."""
    return "" if "__main__" in tree.text(entry) else declared_entries(tree).get(entry, "")


def package_name(tree: Tree, entry: str, wrapper: str) -> str | None:
    """The name by which the bot imports its own top folder. `wrapper` is that folder's name, if known."""
    own = {part.partition(".")[0] for path in tree.paths for part in path.split("/")}
    taken = {*sys.stdlib_module_names, *_INSTALLED, *own}
    at_top = {path.partition("/")[0].removesuffix(".py") for path in tree.paths}
    is_package = "__init__.py" in tree or "__main__.py" in tree
    # A file that the entry never imports proves nothing, unless the entry needs a package in any case.
    for path in tree.ending(".py") if _RELATIVE_IMPORT.search(tree.text(entry)) else [entry]:
        text = tree.text(path)
        may_be_guarded = "try:" in text
        for indent, name, module in _IMPORT.findall(text):
            fits = name == wrapper or (is_package and module in at_top)
            if fits and name not in taken and not (indent and may_be_guarded):
                return str(name)
    return None
