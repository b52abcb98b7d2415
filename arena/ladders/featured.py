"""What a visitor sees first: the top of each ladder, and a match worth watching."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from django.db.models import Avg, BooleanField, ExpressionWrapper, F, Q, Window
from django.db.models.functions import Least, RowNumber

from arena.ladders.models import Entry, Ladder, Rating
from arena.matches.models import Match
from arena.matches.search import find_matches
from arena.stats.rater import MARGIN

CANDIDATES = 20
"""How many recent matches to choose from. Loading them takes most of the home page's time."""


def leaders(ladders: Collection[Ladder], count: int) -> dict[Ladder, list[Rating]]:
    """The first few of each ladder's standings, in one query. One that is being rebuilt has none."""
    unrated = ExpressionWrapper(Q(rating__matches=0), BooleanField())
    order = [unrated.asc(), (F("rating__mu") - MARGIN * F("rating__sigma")).desc(), F("bot_id").asc()]
    entries = Entry.objects.filter(Entry.RANKED, ladder__in=[each for each in ladders if not each.rebuilding])
    top = entries.annotate(place=Window(RowNumber(), partition_by="ladder", order_by=order))
    ratings = (
        Rating.objects.filter(pk__in=top.filter(place__lte=count).values("rating"))
        .select_related("submission__bot", "submission__owner")
        .defer("history", "submission__log")
    )
    found: defaultdict[int, list[Rating]] = defaultdict(list)
    for rating in sorted(ratings, key=lambda it: (not it.matches, -it.skill.low, it.submission.bot_id)):
        found[rating.ladder_id].append(rating)
    return {ladder: found[ladder.pk] for ladder in ladders}


def close_match(tops: Iterable[Sequence[Rating]]) -> Match | None:
    """Picks the closest finish between top bots, from the leaders' latest matches without a fault."""
    tops = [top for top in tops if top]
    leading = {rating.submission_id for top in tops for rating in top}
    podium = {rating.submission_id for top in tops for rating in top[:3]}
    recent = find_matches(
        submissions=[top[0].submission_id for top in tops],
        status=Match.Status.FINISHED,
        also=Q(has_fault=False, on_ladder__voided=""),
        size=CANDIDATES,
    )

    def dullness(match: Match) -> tuple[int, int, float]:
        seats = sorted(match.seats.all(), key=lambda seat: seat.rank or 0)
        first, second, last = (seats[at].score or 0 for at in (0, min(1, len(seats) - 1), -1))
        seated = {seat.submission_id for seat in seats} & leading
        contenders = {seat.submission_id for seat in seats[:2]} & podium
        return -len(contenders), -len(seated), (first - second + 1) / (abs(first) + abs(last) + 1)

    return min(recent.matches, key=dullness, default=None)


def finals_progress(ladder: Ladder) -> float:
    """The share of its finals that a ladder has played."""
    finalists = ladder.entries.filter(Entry.RANKED, rating__finals=True)
    played = finalists.aggregate(mean=Avg(Least("rating__matches", ladder.finals_matches)))["mean"]
    return float(played or 0) / ladder.finals_matches
