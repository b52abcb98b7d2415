"""Turns the bytes of users' files into text. Bots' sources, TOML files and record files all come here."""

import io
import json
from pathlib import Path

from charset_normalizer import from_bytes

# Where a file can be read in several encodings, the lowest number wins. By its own ranking alone, the library
# takes some short UTF-8 files for UTF-16. Those after Windows-1252 are for files that it cannot decode.
_ENCODINGS = {
    "utf_8": 0, "utf_16": 0, "utf_32": 0, "cp1252": 1,
    "latin_1": 2, "cp932": 3, "gb18030": 3, "utf_16_le": 4, "utf_16_be": 4,
}  # fmt: skip
# The library rules out a reading with this much noise, such as one in which every third character is NUL.
_TOO_NOISY = 2.5


def to_text(content: bytes) -> str:
    """The text of a file as any common editor saves it. Raises UnicodeError if it is not text.

    >>> {to_text("café €".encode(encoding)) for encoding in ("utf-8-sig", "utf-16", "cp1252")}
    {'café €'}
    """
    # Source may hold an escape, for colours. The library would then call every reading equally noisy.
    readings = from_bytes(content.replace(b"\x1b", b" "), cp_isolation=list(_ENCODINGS), threshold=_TOO_NOISY)
    if not readings:
        raise UnicodeError("It is not text.")
    possible = (name for reading in readings for name in reading.could_be_from_charset)
    return content.decode(min(possible, key=_ENCODINGS.__getitem__)).lstrip("\ufeff")


def read_text(file: Path) -> str:
    """A file's text with LF line ends. An OSError names a file that is unreadable or not text."""
    try:
        return with_lf(to_text(file.read_bytes()))
    except UnicodeError:
        raise OSError(f"{file} is not a text file. Save it as plain text, in UTF-8.") from None


def with_lf(text: str) -> str:
    """Makes every line end LF. A file that was converted to CRLF twice has two returns on each line."""
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def json_text(stream: io.BufferedReader) -> io.TextIOWrapper:
    """For JSON that is too long to read at once. Unlike other text, JSON shows its encoding in four bytes."""
    return io.TextIOWrapper(stream, json.detect_encoding(stream.peek(4)), errors="replace")
