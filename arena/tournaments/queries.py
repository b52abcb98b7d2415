"""The tournaments that pages read."""

from django.db.models import Count, F, Q, QuerySet

from arena.accounts.models import User
from arena.accounts.teams import team_names_of
from arena.ladders.models import Ladder
from arena.matches.models import Match
from arena.submissions.models import Bot
from arena.submissions.queries import bots_run_by, playing_bots
from arena.tournaments.models import Absentee, Entrant, TableMatch, Tournament


def shown_tournaments() -> QuerySet[Tournament]:
    return Tournament.objects.select_related("ladder", "filler__bot")


def listed_tournaments() -> QuerySet[Tournament]:
    """Those that have not ended come first. Each has `size`, its number of entrants."""
    tournaments = Tournament.objects.select_related("winner__bot__owner")
    return (
        tournaments.annotate(size=Count("entrants"))
        .alias(over=Q(ended_at__isnull=False))
        .order_by("over", "-pk")
    )


def spare_bots(tournament: Tournament, person: User | None = None) -> QuerySet[Bot]:
    """The bots that are not entered yet: the person's and their teams', or else anyone's that can play."""
    if person:
        bots = bots_run_by(person).filter(game=tournament.game, retired=False).order_by("name")
    else:
        bots = playing_bots(tournament.game)
    return bots.exclude(pk__in=tournament.entrants.values("bot"))


def entrants_named(tournament: Tournament, search: str = "") -> QuerySet[Entrant]:
    """Those whose bot's or owner's name holds `search`: by seed, or before the start in order of entry."""
    entrants = tournament.entrants.select_related("bot__owner", "submission").defer("submission__log")
    if search:
        owner = Q(bot__owner__username__icontains=search) | Q(bot__owner__username__in=team_names_of(search))
        entrants = entrants.filter(Q(bot__name__icontains=search) | owner)
    return entrants.order_by("seed", "pk")


def table_numbers(tournament: Tournament, round: int, seating: QuerySet[Entrant] | None) -> list[int]:
    """The round's tables, or only those that seat one of these entrants."""
    tables = tournament.tables.filter(round=round)
    if seating is not None:
        tables = tables.filter(places__entrant__in=seating).distinct()
    return list(tables.values_list("number", flat=True))


def absentees_of(tournament: Tournament) -> list[Absentee]:
    return list(tournament.absentees.select_related("bot__owner").order_by("pk"))


def table_match_of(match: Match) -> TableMatch | None:
    return TableMatch.objects.select_related("tournament", "table").filter(match=match).first()


def starting_before_deadline(ladder: Ladder) -> QuerySet[Tournament]:
    """The tournaments among the ladder's top that are due to start before it closes."""
    among_top = Tournament.objects.filter(
        ladder=ladder, entry=Tournament.Entry.TOP, started_at=None, ended_at=None
    )
    return among_top.filter(starts_at__lt=F("ladder__closes_at"))
