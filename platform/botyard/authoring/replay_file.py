"""Writes a match as a page that works offline."""

from collections.abc import Sequence
from pathlib import Path

from botyard.errors import CommandError, UsageError
from engines import Json


def check_place(option: str, path: Path, source: str | None) -> None:
    """`source` is the MATCH that the command reads, if it reads one."""
    if path.is_dir() or not path.parent.is_dir():
        raise UsageError(f"{option} needs a file's name in a folder that exists, not {path}.")
    if source and path.resolve() == Path(source).resolve():
        raise UsageError(f"{option} would overwrite the records in {source}. Give another name.")


def write_replay(record: Json, path: Path, names: Sequence[str] = ()) -> None:
    from arena.replay import ReplayError, offline_page  # Slow to import, and `play` seldom needs it.

    try:
        page = offline_page(record, names)
    except ReplayError as error:
        raise CommandError(str(error)) from None
    except OSError as error:
        raise CommandError(f"The game's board cannot be read. {error}") from None
    try:
        path.write_text(page, encoding="utf-8")
    except OSError as error:
        raise CommandError(f"{path} cannot be written: {error.strerror}.") from None
