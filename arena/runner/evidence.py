"""What is known about a bot that did not build, crashed or never got ready. `advice` reasons from this."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from pathlib import PurePosixPath

from arena.intake import LANGUAGES
from arena.intake.limits import MIB
from arena.intake.litter import is_node_module
from arena.intake.projects.tree import is_kit
from arena.runner.toolchains import Installed

SOURCE_BYTES = MIB
"""How much of a bot's source is read, the entry file first."""
LAST_LINES = 80
LINE_LENGTH = 500

_TRACEBACK = "Traceback (most recent call last):"


class Ending(Enum):
    NOT_BUILT = auto()
    EXITED_AT_START = auto()
    WAITED_AT_START = auto()
    COMPUTED_AT_START = auto()
    EXITED_LATER = auto()


@dataclass(frozen=True)
class Evidence:
    ending: Ending
    status: int | None
    """The exit status, or minus the signal, if it ended by itself."""
    output: str
    """What the compiler said, or the end of the bot's output."""
    language: str
    entry: str
    files: Mapping[str, str]
    """Every path in the bot. The author's own source files have their text, and the rest are empty."""
    confined: bool

    @cached_property
    def source(self) -> str:
        return "\n".join(self.files.values())

    def said(self, pattern: str) -> bool:
        return re.search(pattern, self.output, re.MULTILINE) is not None

    def wrote(self, pattern: str) -> bool:
        """Whether the author's source has it."""
        return re.search(pattern, self.source, re.MULTILINE) is not None


def last_words(printed: str) -> str:
    """The end of a bot's output without repeats, so that a deep recursion does not hide its error.

    >>> last_words("hello\\nStackOverflowError\\nat f\\nat f\\nat f")
    'hello\\nStackOverflowError\\nat f'
    """
    lines = reversed(printed.rpartition(_TRACEBACK)[2].split("\n"))
    last_first = list(dict.fromkeys(line[:LINE_LENGTH] for line in lines))
    return "\n".join(reversed(last_first[:LAST_LINES]))


def read_files(bot: Installed) -> dict[str, str]:
    """Gives `Evidence.files`. A file that cannot be read is left empty: advice must not fail a match."""
    language, room = LANGUAGES[bot.language], SOURCE_BYTES
    files = {bot.entry: ""}
    with suppress(OSError):
        found = sorted(path for path in bot.folder.rglob("*") if path.is_file())
        files |= {path.relative_to(bot.folder).as_posix(): "" for path in found}
        for name in files:
            is_source = PurePosixPath(name).suffix.lower() in language.suffixes + language.headers
            if name == bot.entry or (is_source and is_authors(name)):
                with (bot.folder / name).open("rb") as file:
                    data = file.read(room)
                files[name], room = data.decode(errors="replace"), room - len(data)
    return files


def is_authors(path: str) -> bool:
    """False for a starter's kit, and for a library that was uploaded with the bot."""
    return not is_kit(path) and not is_node_module(path)
