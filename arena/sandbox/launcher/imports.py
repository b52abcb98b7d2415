"""Lets a Python bot import its own modules as it would under plain Python."""

import re
import sys
from importlib.machinery import FrozenImporter, ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path

_RELATIVE = re.compile(rb"^from \.", re.MULTILINE)


def prepare(script: Path, source: bytes) -> str | None:
    """Sets the import path. Returns the package that the script runs in, if it needs one."""
    top = Path.cwd()
    root = script.parent
    while root != top and (root == script.parent or (root / "__init__.py").exists()):
        root = root.parent
    package = ".".join(script.parent.relative_to(root).parts)
    sys.path.insert(0, str(script.parent))
    _prefer_own_modules(script.parent)
    if root != script.parent:
        sys.path.append(str(root))
    if not _RELATIVE.search(source):
        return None
    if not package:  # The package's own folder was uploaded, so its name is not known.
        package = "__bot__"
        sys.modules[package] = module_from_spec(ModuleSpec(package, None, is_package=True))
        sys.modules[package].__path__ = [str(root)]
    return package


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
