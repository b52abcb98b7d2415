"""The error that intake raises, and how its messages quote file names."""

from collections.abc import Iterable

NAMES_SHOWN = 12
LONGEST_NAME_SHOWN = 80


class IntakeError(Exception):
    """An upload that cannot be used. The message is for its author: the cause, and what to do."""


def shown(name: str) -> str:
    """A file name from an upload, made short and safe for a terminal or a database."""
    if len(name) > LONGEST_NAME_SHOWN:
        name = f"{name[: LONGEST_NAME_SHOWN // 2]}...{name[-LONGEST_NAME_SHOWN // 2 :]}"
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in name)


def listed(names: Iterable[str]) -> str:
    """The first few names, those nearest the top first."""
    ordered = sorted(names, key=lambda name: (name.count("/"), name))
    text = ", ".join(map(shown, ordered[:NAMES_SHOWN]))
    rest = len(ordered) - NAMES_SHOWN
    return f"{text} and {rest:,} more" if rest > 0 else text
