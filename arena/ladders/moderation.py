"""What staff can do to a ladder's results. Each action can be undone, and no log is ever lost.

Voiding and disqualifying rebuild the ratings. A small ladder is done when the call returns. The scheduler
finishes a large one, and `Ladder.rebuilding` is true meanwhile.
"""

from collections.abc import Callable, Iterable

from django.db import transaction
from django.db.models import Q, QuerySet

from arena.ladders import ratings
from arena.ladders.models import Entry, Ladder, LadderMatch, Rating
from arena.matches.models import Match
from arena.refusals import Refused

LONGEST_REASON = 500


def numbered_matches(ladder: Ladder, ranges: Iterable[tuple[int, int]]) -> QuerySet[Match]:
    """The ladder's matches whose ids lie in any of these inclusive ranges."""
    chosen = Q(Q(pk__in=[]), *(Q(pk__range=each) for each in ranges), _connector=Q.OR)
    return Match.objects.filter(chosen, on_ladder__ladder=ladder)


def void(matches: QuerySet[Match], reason: str) -> int:
    """Stops these matches counting. Returns how many of them were on a ladder and had counted."""
    return _set_voided(LadderMatch.objects.filter(match__in=matches, voided=""), _public(reason))


def restore(matches: QuerySet[Match]) -> int:
    """Makes voided matches count again, in their old order."""
    return _set_voided(LadderMatch.objects.filter(match__in=matches).exclude(voided=""), "")


@transaction.atomic
def _set_voided(links: QuerySet[LadderMatch], reason: str) -> int:
    count = 0
    for ladder in Ladder.objects.filter(pk__in=links.values("ladder")).order_by("pk"):
        ladder.lock()
        count += links.filter(ladder=ladder).update(voided=reason)
        rebuild(ladder)
    return count


def disqualify(entry: Entry, reason: str) -> None:
    """Takes a bot off the standings, and rates its matches as if its seat had been empty."""
    _set_disqualified(entry, _public(reason))


def reinstate(entry: Entry) -> None:
    _set_disqualified(entry, "")


@transaction.atomic
def _set_disqualified(entry: Entry, reason: str) -> None:
    entry.ladder.lock()
    if not Entry.objects.filter(pk=entry.pk).update(disqualified=reason):
        raise Refused("entry", f"{entry.bot} has just been withdrawn from {entry.ladder}.")
    entry.disqualified = reason
    rebuild(entry.ladder)


@transaction.atomic
def unbench(rating: Rating) -> None:
    """Lets a benched submission play again. Its faults so far stay in its rating."""
    ladder = rating.ladder
    ladder.lock()
    ladder.ratings.filter(pk=rating.pk).update(benched="", recent_faults=0, pardoned=ladder.numbered)
    ladder.update(resting=False)


@transaction.atomic
def rerate(ladder: Ladder, progress: Callable[[int], object] = lambda matches: None) -> int:
    """Rebuilds the whole ladder from its stored matches, and returns how many ratings that changed.

    Visitors see the old ratings until it is done. `progress` is told the size of each batch.
    """
    ladder.lock()
    rows = ladder.ratings.values_list("pk", *ratings.DERIVED).order_by("pk")
    before = list(rows.all())
    ratings.start_over(ladder)
    while ladder.rebuilding:
        done = ladder.rated
        ratings.rate_batch(ladder)
        progress(ladder.rated - done)
    return sum(old != new for old, new in zip(before, rows.all(), strict=True))


@transaction.atomic
def rebuild(ladder: Ladder) -> None:
    """Like `rerate`, but leaves all but the first batch to the scheduler."""
    ladder.lock()
    ratings.start_over(ladder)
    ratings.rate_batch(ladder)


def _public(reason: str) -> str:
    reason = " ".join(reason.split())
    if not (0 < len(reason) <= LONGEST_REASON and reason.isprintable()):
        raise Refused(
            "reason", f"Give a reason in 1 to {LONGEST_REASON} plain characters. It will be public."
        )
    return reason
