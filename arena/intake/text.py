"""Source text as editors save it -> UTF-8 with LF and no byte-order mark."""

import codecs
import re

from arena.intake.errors import IntakeError, shown
from arena.intake.limits import MAX_SOURCE_BYTES, MIB

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_PYTHON_CODING = re.compile(rb"\A((?:[ \t]*(?:#[^\n]*)?\n)??[ \t]*#[^\n]*?coding[:=][ \t]*)([-\w.]+)")
_NOT_CHARACTER_SETS = ("punycode", "idna", "unicode-escape", "raw-unicode-escape", "undefined")
# Windows reads the five bytes that its code page 1252 leaves undefined as control characters.
_WINDOWS = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))


def clean_source(path: str, data: bytes, *, python: bool = False) -> bytes:
    if len(data) > MAX_SOURCE_BYTES:
        raise IntakeError(
            f"{shown(path)} is over {MAX_SOURCE_BYTES // MIB} MiB, the limit for one source file. "
            "Move its data to a file of its own."
        )
    # A line that declares UTF-8 is boilerplate, which Notepad ignores when it saves.
    declared = _declared_encoding(data) if python else None
    encoding = _evident_encoding(data) or (declared if declared != "utf-8" else None)
    try:
        source = (data.decode(encoding) if encoding else _utf8_or_windows(data)).lstrip("\ufeff").encode()
    except UnicodeError as error:
        raise IntakeError(f"{shown(path)} is not valid {encoding} text. Save it again as UTF-8.") from error
    if b"\0" in source or source.startswith(b"{\\rtf"):
        raise IntakeError(f"{shown(path)} is not plain text. Save it from a code editor, as UTF-8.")
    # A file that went through two conversions to CRLF has two returns on each line.
    source = _with_lf(source.replace(b"\r\r\n", b"\n"))
    if python and _declared_encoding(source) not in (None, "utf-8"):
        source = _PYTHON_CODING.sub(rb"\1utf-8", source, count=1)
    return source


def _with_lf(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _evident_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Code is mostly ASCII, which in UTF-16 makes every other byte zero.
    even, odd = data[0:400:2], data[1:400:2]
    if odd.count(0) > len(odd) / 2 > even.count(0):
        return "utf-16-le"
    if even.count(0) > len(even) / 2 > odd.count(0):
        return "utf-16-be"
    return None


def _declared_encoding(data: bytes) -> str | None:
    """What a `# coding:` line names, if Python knows it as a character set."""
    if found := _PYTHON_CODING.match(_with_lf(data[:1000])):
        try:
            name = codecs.lookup(found[2].decode()).name
            if name not in _NOT_CHARACTER_SETS and b"#".decode(name, "ignore") == "#":
                return name
        except LookupError:
            pass
    return None


def _utf8_or_windows(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("latin-1").translate(_WINDOWS)
