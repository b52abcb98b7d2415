"""Which matches an export takes."""

from dataclasses import dataclass
from datetime import UTC, datetime


@dataclass(frozen=True)
class Selection:
    game: str | None = None
    ladder: str | None = None
    bot: str | None = None
    """A name, `owner/name`, or an id."""
    since: datetime | None = None
    until: datetime | None = None
    after: int = 0
    """Only matches with a higher id than this are taken."""
    purpose: str | None = None
    """Live matches are left out unless this is `live`."""


def moment(text: str) -> datetime:
    """A date or a time in ISO 8601, in UTC unless it says otherwise.

    >>> print(moment("2030-05-01"), moment("2030-05-01T09:30+02:00"))
    2030-05-01 00:00:00+00:00 2030-05-01 07:30:00+00:00
    """
    try:
        parsed = datetime.fromisoformat(text)
        return parsed.replace(tzinfo=parsed.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        raise ValueError(f"write a date like 2030-05-01 or 2030-05-01T09:30Z, not {text!r:.60}") from None
