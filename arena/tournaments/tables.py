"""A tournament's tables for pages and the API, each with its entrants in finishing order."""

from typing import NamedTuple

from django.db.models import Prefetch

from arena.stats.points import POINT
from arena.tournaments.models import Place, Table, Tournament
from arena.tournaments.standings import merit_at_table
from engines import Json


class Sheet(NamedTuple):
    table: Table
    places: list[Place]
    """The best first, each with its entrant, bot and owner fetched."""
    fillers: int
    done: int
    """How many of its matches have been scored."""
    status: str
    """waiting, playing, finished, bye, or abandoned by a cancelled tournament."""

    def as_json(self) -> Json:
        places = [
            {
                "submission": place.entrant.submission_id,
                "bot": place.entrant.bot.name,
                "owner": place.entrant.bot.owner.username,
                "points": round(place.points / POINT, 4),
                "matches": place.matches,
                "forfeited": place.forfeited,
            }
            for place in self.places
        ]
        where = {"round": self.table.round, "number": self.table.number}
        return where | {"status": self.status, "fillers": self.fillers, "places": places}


def sheets(tournament: Tournament, **conditions: int) -> list[Sheet]:
    """For the tables that meet the conditions, such as `round=2`. It takes two queries."""
    tables = tournament.tables.filter(**conditions)
    places = Prefetch("places", Place.objects.select_related("entrant__bot__owner"))
    return [_sheet(tournament, table) for table in tables.prefetch_related(places)]


def _sheet(tournament: Tournament, table: Table) -> Sheet:
    places = sorted(table.places.all(), key=merit_at_table)
    if table.bye:
        return Sheet(table, places, 0, 0, "bye")
    if not table.matches_left:
        status = "finished"
    elif tournament.is_over:
        status = "abandoned"
    else:
        status = "waiting" if table.deals_to_queue == tournament.deals else "playing"
    fillers = tournament.seats - sum(not place.forfeited for place in places)
    return Sheet(table, places, fillers, tournament.table_matches - table.matches_left, status)
