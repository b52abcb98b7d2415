"""How a check fails, and the report that the game's author reads."""

import textwrap
import traceback
from dataclasses import dataclass
from pathlib import Path

ENGINES = Path(__file__).parents[1]


class Violation(Exception):
    """Raised by a check. `Trial.run` adds where it happened, and makes it a Fault."""


class NotChecked(Exception):
    """The check does not apply to this game. The message says why, and what would make it apply."""


@dataclass
class Fault(Exception):
    """A broken rule, and the game that shows it."""

    rule: str
    problem: str
    players: int
    seed: int
    moves: list[str]
    """The moves that were made before the fault."""
    script: str
    """Python that reaches the same position, and makes the call that went wrong."""

    def __str__(self) -> str:
        moves = ", ".join(map(str, self.moves[-12:])) or "none"
        if len(self.moves) > 12:
            moves = f"{len(self.moves):,}, of which the last were: {moves}"
        return (
            f"Rule:    {self.rule}.\nPlayers: {self.players}\nSeed:    {self.seed}\nMoves:   {moves}\n\n"
            f"{self.problem}\n\nTo see it for yourself, run this Python:\n\n{self.script}"
        )


def own_lines(error: BaseException) -> str:
    """The lines of an exception's traceback, without the kit's, the game interface's and Python's own."""
    frames = traceback.extract_tb(error.__traceback__)
    return "".join(traceback.format_list([frame for frame in frames if _is_authors(frame.filename)]))


def _is_authors(file: str) -> bool:
    others = (ENGINES, ENGINES / "conformance", Path(traceback.__file__).parent)
    return Path(file).parent not in others and not file.startswith("<frozen ")


def explained(error: BaseException) -> str:
    """An exception as Python prints it, with only the author's own lines."""
    return own_lines(error) + textwrap.indent("".join(traceback.format_exception_only(error)), "  ").rstrip()
