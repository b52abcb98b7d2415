"""Reads the TOML that users write, such as component sets and bot.toml, in bounded time and memory."""

import re
import tomllib
from typing import Any

from engines.text import with_lf

# `tomllib` takes memory by the square of a dotted key's length, and about 1 KiB for each table.
# Every table or list needs a dot or an opening bracket, so a count of those bounds them before parsing.
MAX_KEY_PARTS = 32
MAX_DOTS_AND_BRACKETS = 30_000
_KEY_PART = r"""(?:[A-Za-z0-9_-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_LONG_KEY = re.compile(rf"(?:\.[ \t]*+{_KEY_PART}[ \t]*+){{{MAX_KEY_PARTS}}}")

# Text pasted from a web page or a document brings spaces that look ordinary, and that TOML refuses.
_PLAIN_SPACES = str.maketrans("\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}", "  ")


class TomlError(ValueError):
    """Its message completes a sentence that begins with the file's name: "is not valid TOML: ..."."""


def without_fence(text: str) -> str:
    """The text inside a code fence that was copied from a chat or a README. Lines keep their numbers."""
    fenced = re.fullmatch(r"(\s*+)```\w*+(.*)```", text.rstrip(), re.DOTALL)
    return fenced[1] + fenced[2] if fenced else text


def read_toml(text: str) -> dict[str, Any]:
    """The file's top-level table, or a TomlError. The caller limits the file's size."""
    text = without_fence(with_lf(text).translate(_PLAIN_SPACES))
    if sum(map(text.count, ".[{")) > MAX_DOTS_AND_BRACKETS:
        raise TomlError(f"has too many tables and lists: over {MAX_DOTS_AND_BRACKETS:,} dots and brackets")
    if found := _LONG_KEY.search(text):
        line = text.count("\n", 0, found.start()) + 1
        raise TomlError(f"has a key of more than {MAX_KEY_PARTS} dotted parts, at line {line}")
    try:
        table = tomllib.loads(text)
        repr(table)  # A number with thousands of digits fails here, not in a later message that quotes it.
    except tomllib.TOMLDecodeError as error:
        raise TomlError(f"is not valid TOML: {error!s:.200}") from None
    except ValueError:
        raise TomlError("holds a number that is too long to read") from None
    except RecursionError:
        raise TomlError("is not valid TOML: it nests its lists or tables too deeply") from None
    return table
