"""The scheduler's pass over the tournaments. While none is being played it costs one query."""

from datetime import datetime

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from arena.ladders.finals import GRACE
from arena.matches.competition import advance_each
from arena.matches.games import installed
from arena.refusals import Refused
from arena.tournaments import entrants, lifecycle, play, rounds
from arena.tournaments.models import TableMatch, Tournament
from arena.tournaments.standings import standings

Status = Tournament.Status


def advance_tournaments() -> bool:
    """One pass. Returns whether any tournament moved on."""
    return advance_each(_awake(), _advance)


def _awake() -> QuerySet[Tournament]:
    awaited = TableMatch.objects.filter(tournament=OuterRef("pk"), scoring=TableMatch.Scoring.AWAITED)
    not_held = Exists(awaited.exclude(match__held_until=play.NEVER))
    due = Q(status=Status.SCHEDULED, starts_at__lte=Now())
    awake = Q(status=Status.RUNNING) | due | Q(not_held, status=Status.PAUSED)
    return Tournament.objects.filter(awake, installed())


def _advance(tournament: Tournament) -> bool:
    match tournament.status:
        case Status.SCHEDULED if tournament.starts_at and _is_due(tournament, tournament.starts_at):
            try:
                lifecycle.start(tournament)
            except Refused as refusal:
                lifecycle.cancel(tournament, str(refusal))
            return True
        case Status.PAUSED:
            play.hold(tournament)  # A worker may have handed a match back.
            return play.score_ended(tournament) > 0
        case Status.RUNNING:
            return _play_on(tournament)
    return False


def _is_due(tournament: Tournament, deadline: datetime) -> bool:
    """Whether to start now. Unless every submission was named in advance, it waits for uploads in transit."""
    named = tournament.entry == Tournament.Entry.CHOSEN and not tournament.entrants.filter(submission=None)
    due = deadline if named else deadline + GRACE
    return due <= timezone.now() and entrants.field_is_known(tournament, deadline)


def _play_on(tournament: Tournament) -> bool:
    ended = play.score_ended(tournament)
    while not tournament.tables.filter(matches_left__gt=0).exists():
        if not rounds.pair_next_round(tournament):
            first = standings(tournament)[0].entrant
            winner = None if first.withdrawn else first
            tournament.update(status=Status.FINISHED, winner=winner, ended_at=timezone.now())
            return True
    play.top_up(tournament, ended)
    return ended > 0
