"""Small pieces of English for the games' commentary."""

from collections.abc import Iterable


def who(seat: int) -> str:
    """A placeholder that the replay viewer fills with that seat's name."""
    return f"{{{seat}}}"


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """
    >>> counted(1, "card"), counted(3, "penalty", "penalties")
    ('1 card', '3 penalties')
    """
    return f"{count} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[str]) -> str:
    """
    >>> listed(["coal", "oil", "gas"]), listed([])
    ('coal, oil and gas', 'nothing')
    """
    *first, last = list(items) or ["nothing"]
    return f"{', '.join(first)} and {last}" if first else last
