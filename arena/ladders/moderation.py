"""What staff can do to a ladder's results. Each action can be undone, and goes on its public record.

Voiding and disqualifying rebuild the ratings. A small ladder is done when the call returns. The scheduler
finishes a large one, and `Ladder.rebuilding` is true meanwhile. If an action leaves a finalist short of
matches, finished finals go on until it has played them.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

from django.db import transaction
from django.db.models import Q, QuerySet

from arena.ladders import eligibility, ratings
from arena.ladders.models import Entry, Ladder, LadderMatch, Moderation, Rating
from arena.matches.models import Match, Seat
from arena.refusals import Refused
from arena.submissions.models import Bot
from engines import GAMES

LONGEST_REASON = 500

Action = Moderation.Action


def numbered_matches(ladder: Ladder, ranges: Iterable[tuple[int, int]]) -> QuerySet[Match]:
    """The ladder's matches whose ids lie in any of these inclusive ranges."""
    chosen = Q(Q(pk__in=[]), *(Q(pk__range=each) for each in ranges), _connector=Q.OR)
    return Match.objects.filter(chosen, on_ladder__ladder=ladder)


def chosen_matches(ladder: Ladder, ranges: Sequence[tuple[int, int]], bot: Bot | None) -> QuerySet[Match]:
    """The ladder's matches in these ranges, or of this bot, or both. Refuses a range that holds none."""
    for first, last in dict.fromkeys(ranges):
        if first > last:
            raise Refused("matches", f"{first}-{last} runs backwards. Did you mean {last}-{first}?")
        if not ladder.matches.filter(pk__gte=first, pk__lte=last).exists():
            numbers = f"match {first}" if first == last else f"match from {first} to {last}"
            raise Refused("matches", f"{ladder} has no {numbers}. Check the numbers in its list of matches.")
    if not (ranges or bot):
        raise Refused("matches", "Give the matches' numbers, or choose a bot.")
    matches = numbered_matches(ladder, ranges) if ranges else Match.objects.filter(on_ladder__ladder=ladder)
    if bot:
        matches = matches.filter(pk__in=Seat.objects.filter(submission__bot=bot).values("match"))
        if not matches.exists():
            raise Refused("bot", f"{bot} played in none of those matches.")
    return matches


def void(matches: QuerySet[Match], reason: str) -> int:
    """Stops these matches counting. Returns how many of them were on a ladder and had counted."""
    links = LadderMatch.objects.filter(match__in=matches, voided="")
    return _set_voided(links, Action.VOID, public_reason(reason))


def restore(matches: QuerySet[Match], reason: str = "") -> int:
    """Makes voided matches count again, in their old order. Finals that were set aside stay voided."""
    links = LadderMatch.objects.filter(match__in=matches, superseded=False).exclude(voided="")
    return _set_voided(links, Action.RESTORE, public_reason(reason, required=False))


@transaction.atomic
def _set_voided(links: QuerySet[LadderMatch], action: Moderation.Action, reason: str) -> int:
    count = 0
    for ladder in Ladder.objects.filter(pk__in=links.values("ladder")).order_by("pk"):
        ladder.lock()
        own = links.filter(ladder=ladder)
        if not (ids := list(own.order_by("pk").values_list("pk", flat=True))):
            continue  # Another request came first.
        if action == Action.VOID and own.filter(finals=True).exists():
            _resume_finals(ladder)
        seats = Seat.objects.filter(match__in=own.values("match")).order_by()
        bots = list(seats.values_list("submission__bot", flat=True).distinct())
        count += own.update(voided=reason if action == Action.VOID else "")
        ladder.moderation.create(
            action=action, reason=reason, match_count=len(ids), matches=_as_ranges(ids), played_by=bots
        )
        rebuild(ladder)
    return count


def _as_ranges(numbers: Sequence[int]) -> str:
    """
    >>> _as_ranges([3, 7, 8, 9])
    '3, 7-9'
    """
    groups = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    runs = ([number for _, number in group] for _, group in groups)
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def disqualify(entry: Entry, reason: str) -> None:
    """Takes a bot off the standings, and rates its matches as if its seat had been empty."""
    _set_disqualified(entry, Action.DISQUALIFY, public_reason(reason))


def reinstate(entry: Entry, reason: str = "") -> None:
    """Puts a bot back in the standings. It plays whatever it missed of the finals."""
    _set_disqualified(entry, Action.REINSTATE, public_reason(reason, required=False))


@transaction.atomic
def _set_disqualified(entry: Entry, action: Moderation.Action, reason: str) -> None:
    ladder = entry.ladder
    ladder.lock()
    if not (stored := ladder.entries.filter(pk=entry.pk).first()):
        raise Refused("entry", f"{entry.bot} has just been withdrawn from {ladder}.")
    entry.disqualified = reason if action == Action.DISQUALIFY else ""
    if entry.disqualified == stored.disqualified:
        return
    if action == Action.REINSTATE and (problem := eligibility.too_large(ladder, [entry.bot.owner])):
        raise Refused("entry", problem)
    entry.save(update_fields=["disqualified"])
    ladder.moderation.create(action=action, reason=reason, bot_id=entry.bot_id)
    if action == Action.REINSTATE and stored.rating and _finals_played(stored.rating) < ladder.finals_matches:
        _resume_finals(ladder)
    rebuild(ladder)


def _finals_played(rating: Rating) -> int:
    """Counted from the matches, since the rating of a disqualified bot counts none."""
    finals = rating.ladder.matches.filter(finals=True, voided="")
    seats = Seat.objects.filter(submission=rating.submission_id, rank__isnull=False)
    return finals.filter(pk__in=seats.values("match")).count()


def _resume_finals(ladder: Ladder) -> None:
    if ladder.finished_at and ladder.game in GAMES:
        ladder.update(finished_at=None)


@transaction.atomic
def unbench(rating: Rating, reason: str = "") -> None:
    """Lets a benched submission play again. Its faults so far stay in its rating."""
    ladder, reason = rating.ladder, public_reason(reason, required=False)
    ladder.lock()
    same = ladder.ratings.filter(pk=rating.pk)
    if ladder.rebuilding or same.exclude(benched="").exists():
        ladder.moderation.create(action=Action.UNBENCH, reason=reason, bot_id=rating.submission.bot_id)
    same.update(benched="", recent_faults=0, pardoned=ladder.numbered)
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


def public_reason(reason: str, *, required: bool = True) -> str:
    """The reason on one line. Refuses one that cannot be shown."""
    reason = " ".join(reason.split())
    if (required and not reason) or len(reason) > LONGEST_REASON or not reason.isprintable():
        raise Refused(
            "reason", f"Give a reason in 1 to {LONGEST_REASON} plain characters. It will be public."
        )
    return reason
