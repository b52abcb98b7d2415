"""Pages of matches, newest first. A page costs the same however deep it lies and however many there are."""

from collections.abc import Collection, Iterable
from typing import Any, Literal, NamedTuple

from django.db.models import Exists, Max, Min, OuterRef, Q, QuerySet

from arena.matches.models import Match, Seat
from arena.matches.records import with_seats
from arena.submissions.models import Submission

PAGE_SIZE = 50
_LAST_ID = 2**63 - 1

Outcome = Literal["won", "lost"]


class Page(NamedTuple):
    matches: list[Match]
    """With their seats, submissions, bots and owners fetched."""
    next: int | None
    """The `before` that gives the next page, if there is one."""
    previous: int | None = None
    """The `after` that gives the page before, if there is one."""


def find_matches(
    *,
    game: str | None = None,
    status: str | None = None,
    submissions: Collection[int] | None = None,
    outcome: Outcome | None = None,
    fault: bool = False,
    event: QuerySet[Any] | None = None,
    also: Q | None = None,
    before: int | None = None,
    after: int | None = None,
    size: int = PAGE_SIZE,
) -> Page:
    """Matches in which any of `submissions` sat; `outcome` and `fault` then apply to its seat.

    Without submissions, `fault` means any seat's. `event` is the rows that tie a ladder or a tournament to
    its matches, each by a `match`. `also` is a further condition, which most matches should meet. The page
    holds the newest matches below `before`, or the oldest above `after`.
    """
    matches = Match.objects.filter(also or Q(), Q(status=status) if status else Q())
    span: Any = (after + 1, _LAST_ID) if after else (0, before - 1 if before else _LAST_ID)
    sign = "" if after else "-"
    if event is not None:
        # Postgres assumes that an event's matches are spread evenly through the table. Without the range
        # of their ids, it would find an old event's matches by reading every later match.
        span = tuple(event.filter(_within(span)).aggregate(Min("match_id"), Max("match_id")).values())
        if span[1] is None or (game and not Match.objects.filter(pk=span[1], game=game).exists()):
            return Page([], None)
        matches, game = matches.filter(pk__in=event.filter(_within(span)).values("match_id")), None
    matches, order = matches.filter(pk__range=span), [f"{sign}pk"]

    if submissions is not None:
        seats = Seat.objects.filter(_within(span), seat_condition(submissions, outcome, fault))
        if game:
            of_game = Submission.objects.filter(pk__in=submissions, game=game)
            submissions = list(of_game.values_list("pk", flat=True))
        if also or status or event is not None:
            seats = seats.filter(match__in=matches)
        matches = Match.objects.filter(pk__in=_first(seats, submissions, size + 1, sign))
    else:
        matches = matches.filter(has_fault=True) if fault else matches
        if game:
            # A game with no recent matches has the same problem. This form makes Postgres use its index.
            matches, order = matches.filter(game__range=(game, game)), [f"{sign}game", f"{sign}pk"]
    found = list(with_seats(matches).order_by(*order)[: size + 1])
    further = found[size - 1].pk if len(found) > size else None
    if after:
        return Page(found[:size][::-1], after + 1, further)
    return Page(found[:size], further, before - 1 if before else None)


def _within(span: tuple[int, int]) -> Q:
    return Q(match_id__gte=span[0], match_id__lte=span[1])


def _first(seats: QuerySet[Seat], submissions: Iterable[int], count: int, sign: str) -> list[int]:
    """Reads each submission's first matches from the index. A single query would sort them all."""
    ids = seats.order_by(f"{sign}match_id").values_list("match_id").distinct()
    each = [ids.filter(submission=submission)[:count] for submission in submissions]
    found = Seat.objects.none().values_list("match_id").union(*each, all=True)
    return sorted({pk for (pk,) in found}, reverse=bool(sign))[:count]


def seat_condition(submissions: Collection[int], outcome: Outcome | None, fault: bool) -> Q:
    """A match is not lost if it was won from another seat: by the one submission, or else by the same bot."""
    condition = ~Q(fault="") if fault else Q()
    if outcome == "won":
        return condition & Q(rank=1, fault="")
    if outcome == "lost":
        same = "submission" if len(submissions) == 1 else "submission__bot"
        winners = Seat.objects.filter(match=OuterRef("match"), rank=1, fault="", **{same: OuterRef(same)})
        return condition & (Q(rank__gt=1) | ~Q(fault="")) & ~Q(Exists(winners))
    return condition
