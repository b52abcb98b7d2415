"""Plurals and lists in English, for the games, the site and the commands."""

from collections.abc import Iterable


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
