"""Small pieces of English for the games' commentary."""

from engines.english import counted, listed

__all__ = ["counted", "listed", "who"]


def who(seat: int) -> str:
    """A placeholder that the replay viewer fills with that seat's name."""
    return f"{{{seat}}}"
