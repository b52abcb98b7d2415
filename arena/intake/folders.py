"""Lists a folder on this machine as if it were an archive."""

import os
import stat
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from arena.intake.litter import is_litter, tool_output
from arena.intake.members import Member, check_entry_count, decode_name, relative_path


def folder_members(root: Path) -> Iterator[Member]:
    """Never follows a link, and never enters litter: a virtual environment can be huge."""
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
            if stat.S_ISDIR(status.st_mode):
                pending.append(file)
            else:
                yield Member(
                    path, status.st_size, partial(_read, file, status.st_size), _oddity(status.st_mode)
                )


def _name(path: Path) -> str:
    return relative_path(decode_name(os.fsencode(path), "latin-1"))


def _read(file: Path, size: int) -> bytes:
    with file.open("rb") as stream:
        return stream.read(size)


def _oddity(mode: int) -> str | None:
    if stat.S_ISLNK(mode):
        return "a link"
    return None if stat.S_ISREG(mode) else "a device or a pipe"
