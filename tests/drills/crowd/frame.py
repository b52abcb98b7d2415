"""What every part of the crowd drill is given, and what it gives back."""

from contextlib import ExitStack
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from tests.stack import MANAGE, Stack
from tests.wiring.sites import at_rest

USUAL_FILE_LIMIT = ("sh", "-c", 'ulimit -Sn 1024 && exec "$@"', "sh")


@dataclass(frozen=True)
class Figure:
    """A measurement and its target: at most `most`, at least `least`, or both."""

    name: str
    value: float
    unit: str = ""
    most: float | None = None
    least: float | None = None

    @property
    def holds(self):
        return (self.most is None or self.value <= self.most) and (
            self.least is None or self.value >= self.least
        )

    def __str__(self):
        bounds = {"at least": self.least, "at most": self.most}
        target = ", ".join(f"{words} {bound:g}" for words, bound in bounds.items() if bound is not None)
        amount = f"{round(self.value, 3):g} {self.unit}".strip()
        return f"{'ok' if self.holds else 'MISSED'}: {self.name}: {amount} ({target})"


class Drill(ExitStack):
    def __init__(self, folder, short):
        super().__init__()
        self.short = short
        """Whether to run the short form, which the suite does."""
        self.logs = []
        self._folders = (Path(folder, f"site-{number}") for number in count(1))
        self._wanted = self._site = None

    def site(self, *arguments, **env):
        """A running `up`, whose house bots rest. Parts in a row that ask for the same site share it."""
        if self._wanted != (arguments, env):
            self.close()
            site = Stack(next(self._folders), *arguments, env=env, command=(*USUAL_FILE_LIMIT, *MANAGE))
            self._wanted, self._site = (arguments, env), at_rest(site).start()
            self.callback(site.stop)
            self.logs.append(site.log)
        return self._site
