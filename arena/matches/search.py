"""Pages of matches, newest first. A page costs the same however deep it lies and however many there are."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from django.db.models import Q

from arena.matches.models import Match, Seat
from arena.matches.records import with_seats

PAGE_SIZE = 50

Outcome = Literal["won", "lost"]


class Page(NamedTuple):
    matches: list[Match]
    """With their seats, submissions, bots and owners fetched."""
    next: int | None
    """The `before` that gives the next page, if there is one."""


def find_matches(
    *,
    game: str | None = None,
    status: str | None = None,
    submissions: Collection[int] | None = None,
    outcome: Outcome | None = None,
    fault: bool = False,
    also: Q | None = None,
    before: int | None = None,
    size: int = PAGE_SIZE,
) -> Page:
    """Matches in which any of `submissions` sat; `outcome` and `fault` then speak of its seat.

    Without submissions, `fault` means any seat's. `also` is a further condition on the match, for the
    floors above to pick out their own.
    """
    given = {"game": game, "status": status, "pk__lt": before, "has_fault": fault or None}
    matches = Match.objects.filter(
        also or Q(), **{key: value for key, value in given.items() if value is not None}
    )
    if submissions is not None:
        seats = Seat.objects.filter(_seat_condition(outcome, fault))
        if before is not None:
            seats = seats.filter(match__lt=before)
        if also or game or status:
            seats = seats.filter(match__in=matches)
        # Each submission's newest come straight off its index. One query for all would sort them all.
        newest = [
            seats.filter(submission=submission)
            .order_by("-match_id")
            .values_list("match_id")
            .distinct()[: size + 1]
            for submission in submissions
        ]
        ids = sorted({pk for (pk,) in Seat.objects.none().values_list("match_id").union(*newest, all=True)})
        matches = Match.objects.filter(pk__in=ids[-size - 1 :])
    found = list(with_seats(matches).order_by("-pk")[: size + 1])
    return Page(found[:size], found[size - 1].pk if len(found) > size else None)


def _seat_condition(outcome: Outcome | None, fault: bool) -> Q:
    condition = ~Q(fault="") if fault else Q()
    if outcome == "won":
        return condition & Q(rank=1, fault="")
    if outcome == "lost":
        return condition & (Q(rank__gt=1) | ~Q(fault=""))
    return condition
