"""Runs a Python bot's entry file, which then imports its own modules as it would under plain Python.

This file also runs alone, for a bot under a debugger: `python -P scripts.py SCRIPT FUNCTION`.
"""

import re
import sys
from importlib import import_module
from importlib.machinery import FrozenImporter, ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path
from types import ModuleType

_NAMELESS_PACKAGE = "__bot__"
# This finds an import's indent, and its module's name up to the first dot. It steps over docstrings.
_IMPORT = re.compile(rb'(?ms)^([ \t]*+)(?:(?:from|import) ([\w\x80-\xff]*+\.?)|""".*?""")')


def run_script(script: Path, function: str) -> None:
    """`function` is one that the script defines and does not call, or is empty."""
    program = sys.modules["__main__"] = ModuleType("__main__")
    program.__file__ = str(script)
    sys.argv = [str(script)]
    source = script.read_bytes()
    program.__package__ = _set_import_path(script, source)
    exec(compile(source, script, "exec"), program.__dict__)
    if function:
        sys.exit(getattr(program, function)())


def _set_import_path(script: Path, source: bytes) -> str | None:
    """As `python -m` would if the script imports from its own package, whose name is then returned."""
    top, folder = Path.cwd(), script.parent
    root = folder
    while root != top and (root == folder or (root / "__init__.py").exists()):
        root = root.parent
    package = ".".join(folder.relative_to(root).parts)
    indents = _indents_of_package_imports(source, package.partition(".")[0], folder)
    # An indented import may never run. Unless the script is sure to need its package, its own folder
    # comes first, as it does under `python main.py`.
    needs_package = b"" in indents
    if package or not needs_package:
        first = root if needs_package else folder
        sys.path.insert(0, str(first))
        _prefer_own_modules(first)
    sys.path += [
        str(each) for each in (folder, root, top, top / "src") if str(each) not in sys.path and each.is_dir()
    ]
    if not needs_package and (not indents or b"try:" in source):  # The import may be meant to fail.
        return None
    if not package:
        sys.meta_path.append(_NamelessPackageFinder(top))
    return package or _NAMELESS_PACKAGE


def _indents_of_package_imports(source: bytes, name: str, folder: Path) -> set[bytes]:
    modules = {b"."}
    # A folder or a module beside the script may have the package's name.
    if name and not (folder / name).is_dir():
        modules.add(f"{name}.".encode())
        if not (folder / f"{name}.py").exists():
            modules.add(name.encode())
    return {indent for indent, module in _IMPORT.findall(source) if module in modules}


class _NamelessPackageFinder:
    """Finds a package whose own folder was uploaded, so that its name is not known."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name != _NAMELESS_PACKAGE:
            return None
        if (init := self._folder / "__init__.py").exists():
            return spec_from_file_location(name, init)
        spec = ModuleSpec(name, None)
        spec.submodule_search_locations = [str(self._folder)]
        return spec


def _prefer_own_modules(folder: Path) -> None:
    """Forgets each standard module that the launcher has imported, where the bot has one of that name."""
    for path in folder.iterdir():
        name = path.name.removesuffix(".py")
        if name not in sys.modules or name not in sys.stdlib_module_names or name in sys.builtin_module_names:
            continue
        own = path if path.suffix else path / "__init__.py"
        if own.is_file() and not FrozenImporter.find_spec(name) and not _means_standard(name, own, folder):
            for loaded in [each for each in sys.modules if each.partition(".")[0] == name]:
                del sys.modules[loaded]


def _means_standard(name: str, own: Path, folder: Path) -> bool:
    """Whether the bot uses nothing of that name, or something that only the standard module defines."""
    text = "\n".join(path.read_text(errors="replace") for path in folder.rglob("*.py") if path.is_file())
    uses = re.findall(rf"(?<![\w.]){name}\.(\w+)|from {name} import \(?([\w*, ]+)", text)
    aliases = re.findall(rf"import {name} as (\w+)", text)[:5]
    used = {word for use in uses for word in re.findall(r"[\w*]+", " ".join(use))}
    used |= {word for alias in aliases for word in re.findall(rf"\b{alias}\.(\w+)", text)}
    defined = set(re.findall(r"(?m)^(?:def |class )?(\w+)", own.read_text(errors="replace")))
    return not used or any(hasattr(sys.modules[name], word) for word in used - defined)


if __name__ == "__main__":
    import_module("bots.kit")  # The sandbox's launcher has it loaded too, so the same names are taken.
    run_script(Path(sys.argv[1]).absolute(), sys.argv[2])
