"""An entry of an archive or a folder, before its content is read."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

from arena.intake.errors import IntakeError, shown
from arena.intake.limits import MAX_ENTRIES, MAX_PATH_BYTES

_ABSOLUTE = re.compile(r"/|[A-Za-z]:")


@dataclass(frozen=True, slots=True)
class Member:
    path: str
    size: int
    read: Callable[[], bytes]
    """Gives at most `size` bytes, whatever the archive really holds."""
    oddity: str | None = None
    """What this is if it is not an ordinary file, such as "a link"."""


def relative_path(name: str) -> str:
    """The path with forward slashes, no `./`, and accents in NFC form (macOS stores them decomposed)."""
    if len(name) > 2 * MAX_PATH_BYTES:
        raise IntakeError(f"The path {shown(name)} is too long. Shorten it.")
    path = unicodedata.normalize("NFC", name).replace("\\", "/")
    parts = [part for part in path.split("/") if part not in ("", ".")]
    if parts and (_ABSOLUTE.match(path) or _ABSOLUTE.match(parts[0]) or ".." in parts):
        raise IntakeError(
            f"The path {shown(name)} leads outside the bot's folder. "
            "Make the archive from inside that folder, with relative paths."
        )
    return "/".join(parts)


def decode_name(raw: bytes, legacy: str) -> str:
    """Reads a name as UTF-8 if it can, and otherwise in `legacy`, the archive format's older encoding."""
    try:
        return raw.decode()
    except UnicodeDecodeError:
        return raw.decode(legacy)


def check_entry_count(count: int) -> None:
    if count > MAX_ENTRIES:
        raise IntakeError(
            f"There are more than {MAX_ENTRIES:,} files and folders to look through. "
            "Put the bot's own files in a folder by themselves."
        )
