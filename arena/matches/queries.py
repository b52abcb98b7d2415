"""What the replay pages ask about a finished match."""

from typing import NamedTuple

from django.db.models import QuerySet

from arena.matches.expiry import why_gone
from arena.matches.models import Match, Seat
from arena.matches.records import with_moves


class PrivateLog(NamedTuple):
    owner_id: int
    text: str
    why_gone: str
    """A notice if the log is no longer kept, or else empty."""


def replayable() -> QuerySet[Match]:
    """The finished matches, with all that their records need."""
    return with_moves(Match.objects.filter(status=Match.Status.FINISHED))


def names_in(match_id: int) -> list[tuple[str | None, ...]]:
    """Every name that the match's record holds."""
    seats = Seat.objects.filter(match=match_id)
    return list(seats.values_list("submission__bot__name", "submission__owner__username", "person__username"))


def private_log(match_id: int, number: int) -> PrivateLog | None:
    """What a seat's bot printed, or None if no finished match has that seat."""
    seat = Seat.objects.filter(match=match_id, number=number, match__status=Match.Status.FINISHED)
    if not (found := seat.values_list("submission__owner", "log__text", "match__finished_at").first()):
        return None
    owner_id, text, finished_at = found
    return PrivateLog(owner_id, text or "", why_gone(text, finished_at))
