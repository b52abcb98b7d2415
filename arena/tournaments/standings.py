"""A tournament's standings, in at most three queries whatever its size."""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NamedTuple

from django.db.models import Sum

from arena.ladders.spreadsheet import spreadsheet
from arena.stats.points import POINT, Tally, opposition
from arena.tournaments.models import Entrant, Place, Tournament
from engines import Json


class Standing(NamedTuple):
    rank: int
    entrant: Entrant
    """With its bot, owner and submission fetched."""
    tally: Tally
    opposition: Fraction | None
    """In a Swiss: the mean points of those it has met."""
    reached: int | None
    """In a knockout: the last round in which it had a place."""

    @property
    def mean_score(self) -> float:
        return float(self.tally.mean_score)

    def as_json(self) -> Json:
        entrant, tally = self.entrant, self.tally
        return {
            "rank": self.rank,
            "bot": entrant.bot.name,
            "owner": entrant.bot.owner.username,
            "submission": entrant.submission_id,
            "entrant": entrant.pk,
            "seed": entrant.seed,
            "points": round(tally.points / POINT, 4),
            "opposition": None if self.opposition is None else round(float(self.opposition / POINT), 4),
            "wins": round(tally.wins / POINT, 4),
            "faults": tally.faults,
            "mean_score": round(self.mean_score, 4),
            "matches": tally.matches,
            "reached": self.reached,
            "withdrawn": entrant.withdrawn,
        }


def entrants_of(tournament: Tournament) -> list[Entrant]:
    """By seed, or before the start in the order in which they came."""
    entrants = tournament.entrants.select_related("bot__owner", "submission").defer("submission__log")
    return list(entrants.order_by("seed", "pk"))


def standings(tournament: Tournament) -> list[Standing]:
    """Every entrant, the best first. No two share a rank. Empty before the start."""
    if not tournament.started_at:
        return []
    entrants = entrants_of(tournament)
    places = Place.objects.filter(table__tournament=tournament)
    sums = places.order_by().values_list("entrant").annotate(*map(Sum, Tally._fields))
    totals = defaultdict(Tally, {pk: Tally(*map(int, figures)) for pk, *figures in sums})

    met: dict[int, Fraction] = {}
    reached: dict[int, int] = {}
    keys: dict[int, tuple[Any, ...]]
    if tournament.format == Tournament.Format.KNOCKOUT:
        keys, reached = _knockout_order(places.select_related("table", "entrant"))
    else:
        if tournament.format == Tournament.Format.SWISS:
            met = opposition(tables_so_far(tournament), totals)
        keys = {entrant.pk: totals[entrant.pk].merit(met.get(entrant.pk, 0)) for entrant in entrants}

    entrants.sort(key=lambda entrant: (entrant.withdrawn, keys[entrant.pk], entrant.seed))
    return [
        Standing(rank, entrant, totals[entrant.pk], met.get(entrant.pk), reached.get(entrant.pk))
        for rank, entrant in enumerate(entrants, 1)
    ]


def tables_so_far(tournament: Tournament) -> list[list[int]]:
    """The entrants' ids at each table."""
    tables = defaultdict(list)
    for table, entrant in Place.objects.filter(table__tournament=tournament).values_list("table", "entrant"):
        tables[table].append(entrant)
    return list(tables.values())


def merit_at_table(place: Place) -> tuple[Any, ...]:
    """A sort key that puts the best first."""
    return place.forfeited, place.tally.merit(), place.entrant.seed


def _knockout_order(places: Iterable[Place]) -> tuple[dict[int, tuple[Any, ...]], dict[int, int]]:
    """By the round reached, then the finish at that last table, then the tally there."""
    tables = defaultdict(list)
    for place in places:
        tables[place.table.round, place.table.number].append(place)
    keys: dict[int, tuple[Any, ...]] = {}
    reached = {}
    for (round, _), table in sorted(tables.items()):
        for finish, place in enumerate(sorted(table, key=merit_at_table)):
            keys[place.entrant_id] = (-round, finish, place.tally.merit())
            reached[place.entrant_id] = round
    return keys, reached


def standings_csv(tournament: Tournament) -> bytes:
    """Without the columns that its format has no use for."""
    rows = [row.as_json() for row in standings(tournament)]
    return spreadsheet(rows, [name for row in rows[:1] for name, value in row.items() if value is not None])
