"""Gives a source file the form that it is stored in: UTF-8, with LF line ends and no byte-order mark."""

import codecs
import re
from contextlib import suppress

from arena.intake.errors import IntakeError, shown
from arena.intake.limits import MAX_SOURCE_BYTES, MIB
from engines.text import to_text, with_lf

_CODING_LINE = re.compile(rb"\A((?:[ \t]*+(?:#[^\n]*+)?\n)??[ \t]*+#[^\n]*?coding[:=][ \t]*)([-\w.]+)")
_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))
_NOT_CHARACTER_SETS = ("punycode", "idna", "unicode-escape", "raw-unicode-escape", "undefined")


def clean_source(path: str, data: bytes, *, python: bool = False) -> bytes:
    _check_size(path, data)
    declared = _declared_encoding(data) if python else None
    if len(data) > MAX_SOURCE_BYTES:  # Only UTF-8 may be this large.
        declared = "UTF-8"
    try:
        source = with_lf(data.decode(declared).lstrip("\ufeff") if declared else to_text(data)).encode()
    except UnicodeError:
        problem = f"valid {declared}" if declared else "plain"
        raise IntakeError(f"{shown(path)} is not {problem} text. Save it again as UTF-8.") from None
    if b"\0" in source or source.startswith(b"{\\rtf"):
        raise IntakeError(f"{shown(path)} is not plain text. Save it from a code editor, as UTF-8.")
    if python and _declared_encoding(source):  # The file is now UTF-8, so its `coding` line must say so too.
        source = _CODING_LINE.sub(rb"\1utf-8", source)
    _check_size(path, source)
    return source


def _check_size(path: str, data: bytes) -> None:
    """It counts characters, since a file can triple as it becomes UTF-8, and its download must still pass."""
    if len(data) <= MAX_SOURCE_BYTES:
        return
    if len(data) > 3 * MAX_SOURCE_BYTES or len(data.translate(None, _CONTINUATION_BYTES)) > MAX_SOURCE_BYTES:
        raise IntakeError(
            f"{shown(path)} is over {MAX_SOURCE_BYTES // MIB} MiB, the limit for one source file. "
            "Move its data to a file of its own."
        )


def _declared_encoding(data: bytes) -> str | None:
    """The character set in a Python `coding` line, unless it is UTF-8: Notepad leaves that line untrue."""
    if found := _CODING_LINE.match(b"\n".join(data[:1000].splitlines())):
        with suppress(LookupError):
            name = codecs.lookup(found[2].decode()).name
            if name not in ("utf-8", *_NOT_CHARACTER_SETS) and b"#".decode(name, "ignore") == "#":
                return name
    return None
