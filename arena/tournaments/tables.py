"""A tournament's tables for pages and the API, each with its entrants in finishing order."""

from itertools import pairwise
from typing import NamedTuple

from django.db.models import Prefetch

from arena.naming import told_apart
from arena.stats.points import POINT, tie_break
from arena.tournaments.models import Place, Table, Tournament
from arena.tournaments.standings import merit_at_table
from engines import Json


class Sheet(NamedTuple):
    table: Table
    places: list[Place]
    """The best first, each with its entrant, bot, owner and submission fetched."""
    fillers: int
    done: int
    """How many of its matches have been scored."""
    status: str
    """waiting, playing, finished, bye, or abandoned by a cancelled tournament."""
    tie_breaks: tuple[str, ...] = ()
    """In a knockout: a sentence for each place that was not decided by points."""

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


def sheets(tournament: Tournament, **conditions: int | list[int]) -> list[Sheet]:
    """For the tables that meet the conditions, such as `round=2`. It takes two queries."""
    tables = tournament.tables.filter(**conditions)
    shown = Place.objects.select_related("entrant__bot__owner", "entrant__submission")
    places = Prefetch("places", shown.defer("entrant__submission__log"))
    found = [_sheet(tournament, table) for table in tables.prefetch_related(places)]
    if tournament.format != Tournament.Format.KNOCKOUT:
        return found
    # Tables 1 and 2 feed one table of the next round, as do 3 and 4, and so on.
    by_index = {(sheet.table.round, sheet.table.number - 1): sheet for sheet in found}
    return [
        sheet._replace(tie_breaks=_tie_breaks(sheet, by_index.get((round, index ^ 1)), tournament.seats))
        for (round, index), sheet in by_index.items()
    ]


def _tie_breaks(sheet: Sheet, neighbour: Sheet | None, seats: int) -> tuple[str, ...]:
    if sheet.status != "finished":
        return ()
    ties = [(ahead, behind, "is ahead of") for ahead, behind in pairwise(sheet.places)]
    if seats % 2 and neighbour and neighbour.status == "finished":
        best_of_the_rest = [it.places[seats // 2] for it in (sheet, neighbour) if it.places[seats // 2 :]]
        for ahead, behind in pairwise(sorted(best_of_the_rest, key=merit_at_table)):
            ties.append((ahead, behind, "is the best of the rest, ahead of"))
    return tuple(
        _explained(ahead, behind, relation)
        for ahead, behind, relation in ties
        if ahead.points == behind.points and not behind.forfeited
    )


def _explained(ahead: Place, behind: Place, relation: str) -> str:
    bots = (ahead.entrant.bot, behind.entrant.bot)
    first, second = told_apart((bot.name, bot.owner.username, "") for bot in bots)
    return f"{first} {relation} {second} on {tie_break(ahead.tally, behind.tally)}."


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
