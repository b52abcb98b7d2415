"""Where a Python bot's CPU time went, from the samples that bots/profiling.py writes."""

import re
from collections import Counter
from typing import Self

from arena.runner.log import Log
from bots.profiling import MARK

SAMPLER = "bots.profiling:start"

_SAMPLE = re.compile(re.escape(MARK) + rb"(\d{1,15})\t([^\t\n]*)\t(.*)\n")


class Profile:
    """All times are in microseconds."""

    def __init__(self) -> None:
        self.own: Counter[str] = Counter()
        """By function, without what it called."""
        self.total: Counter[str] = Counter()
        """By function, with what it called."""
        self.lines: Counter[str] = Counter()
        """By line of the bot's files, with the library code that it called."""

    def __iadd__(self, other: "Profile") -> Self:
        self.own += other.own
        self.total += other.total
        self.lines += other.lines
        return self


class ProfiledLog(Log):
    """Takes the samples out of what the bot writes, and logs the rest."""

    def __init__(self, profile: Profile) -> None:
        super().__init__()
        self._profile = profile

    def write(self, source: str, data: bytes) -> None:
        super().write(source, _SAMPLE.sub(self._count, data) if source == "stdout" else data)

    def _count(self, sample: re.Match[bytes]) -> bytes:
        spent_us, functions = int(sample[1]), sample[3].decode(errors="replace").split("\t")
        self._profile.lines[sample[2].decode(errors="replace")] += spent_us
        self._profile.own[functions[0]] += spent_us
        self._profile.total.update(dict.fromkeys(functions, spent_us))
        return b""
