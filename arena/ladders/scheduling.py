"""The scheduler's pass over the ladders. While they all rest it costs two queries."""

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from arena.ladders import finals, ratings
from arena.ladders.entries import follow_bots
from arena.ladders.matchmaking import top_up
from arena.ladders.models import Ladder, LadderMatch
from arena.matches.competition import advance_each
from arena.matches.games import installed
from arena.matches.models import Match
from engines import GAMES


def advance_ladders() -> bool:
    """One pass. Returns whether any ratings or entries changed."""
    changed = follow_bots()
    return advance_each(_awake(), _advance) or changed


def _awake() -> QuerySet[Ladder]:
    # Staff can try a failed match again at any time, even while its ladder rests.
    unrated = LadderMatch.objects.filter(ladder=OuterRef("pk"), order=None)
    retried = Exists(unrated.exclude(match__status=Match.Status.FAILED))
    running = Q(finished_at=None) & (Q(opens_at=None) | Q(opens_at__lte=Now()))
    due = Q(resting=False) | Q(closes_at__lt=Now()) | retried
    return Ladder.objects.filter(installed() & running & due | Q(rated__lt=F("numbered")))


def _advance(ladder: Ladder) -> bool:
    ended = 0 if ladder.finished_at else ratings.number_ended_matches(ladder)
    rated = ladder.rebuilding
    ratings.rate_batch(ladder)
    if not ladder.rebuilding and ladder.game in GAMES:
        _move_on(ladder, ended)
    return rated


def _move_on(ladder: Ladder, just_ended: int) -> None:
    if ladder.closes_at and ladder.phase == Ladder.Phase.CLOSING:
        finals.freeze(ladder, ladder.closes_at)

    match ladder.phase:
        case Ladder.Phase.OPEN:
            resting = not top_up(ladder, just_ended)
            if resting != ladder.resting:
                ladder.update(resting=resting)
        case Ladder.Phase.FINALS:
            finals.call_house_if_needed(ladder)
            if not top_up(ladder, just_ended):
                ladder.update(finished_at=timezone.now(), resting=True)
