"""Lists a folder on this machine as if it were an archive."""

import os
import stat
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from arena.intake.languages import LANGUAGES, suffix
from arena.intake.litter import is_litter, is_node_module, tool_output
from arena.intake.members import Member, check_entry_count, decode_name, relative_path

_SOURCE_SUFFIXES = {ending for each in LANGUAGES.values() for ending in each.suffixes + each.headers}


def folder_members(root: Path) -> Iterator[Member]:
    """Follows only links to shared code, and never enters litter: a virtual environment can be huge."""
    pending, count = [root], 0
    while pending:
        paths = {_name(file.relative_to(root)): file for file in pending.pop().iterdir()}
        count += len(paths)
        check_entry_count(count)
        generated = tool_output(paths)
        for path, file in paths.items():
            if is_litter(path, generated):
                continue
            status = file.lstat()
            if (
                stat.S_ISLNK(status.st_mode)
                and not is_node_module(path)
                and _leads_to_shared_code(file, path)
            ):
                status = file.stat()
            if stat.S_ISDIR(status.st_mode):
                pending.append(file)
            else:
                oddity = _oddity(file, status.st_mode)
                yield Member(path, status.st_size, partial(_read, file, status.st_size), oddity)


def _leads_to_shared_code(link: Path, path: str) -> bool:
    """Whether it leads to a source file or a Python package.

    A link to anything else is not followed, so a stranger's folder cannot make `submit` upload your secrets.
    """
    if not link.exists():
        return False
    target = link.resolve()
    if target.is_dir():
        loops = any(folder.resolve().is_relative_to(target) for folder in link.parents[: path.count("/") + 1])
        return (target / "__init__.py").is_file() and not loops
    return suffix(target.name) == suffix(path) and suffix(path) in _SOURCE_SUFFIXES


def _name(path: Path) -> str:
    return relative_path(decode_name(os.fsencode(path), "latin-1"))


def _read(file: Path, size: int) -> bytes:
    with file.open("rb") as stream:
        return stream.read(size)


def _oddity(file: Path, mode: int) -> str | None:
    if stat.S_ISLNK(mode):
        return "a link to no source file or Python package" if file.exists() else "a broken link"
    return None if stat.S_ISREG(mode) else "a device or a pipe"
