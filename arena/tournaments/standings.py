"""A tournament's standings, in at most four queries whatever its size."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from django.db.models import QuerySet, Sum

from arena.accounts.teams import member_names
from arena.ladders.spreadsheet import spreadsheet
from arena.stats.points import POINT, Tally, opposition
from arena.tournaments.models import Entrant, Place, Tournament
from arena.tournaments.queries import entrants_named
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


class Line(NamedTuple):
    """A `Standing` without its entrant's rows, which cost most of the time in a large tournament."""

    rank: int
    entrant_id: int
    tally: Tally
    opposition: Fraction | None
    reached: int | None


def entrants_of(tournament: Tournament) -> list[Entrant]:
    """By seed, or before the start in the order in which they came."""
    return list(entrants_named(tournament))


def standings(tournament: Tournament) -> list[Standing]:
    """Every entrant, the best first. No two share a rank. Empty before the start."""
    return with_entrants(tournament, ranking(tournament))


def with_entrants(tournament: Tournament, lines: Sequence[Line]) -> list[Standing]:
    entrants = entrants_named(tournament).in_bulk([line.entrant_id for line in lines])
    return [
        Standing(line.rank, entrants[line.entrant_id], line.tally, line.opposition, line.reached)
        for line in lines
    ]


def ranking(tournament: Tournament) -> list[Line]:
    if not tournament.started_at:
        return []
    field = list(tournament.entrants.values_list("pk", "withdrawn", "seed"))
    places = Place.objects.filter(table__tournament=tournament)
    sums = places.order_by().values_list("entrant").annotate(*map(Sum, Tally._fields))
    totals = defaultdict(Tally, {pk: Tally(*map(int, figures)) for pk, *figures in sums})

    met: dict[int, Fraction] = {}
    reached: dict[int, int] = {}
    keys: dict[int, tuple[Any, ...]]
    if tournament.format == Tournament.Format.KNOCKOUT:
        keys, reached = _knockout_order(places)
    else:
        if tournament.format == Tournament.Format.SWISS:
            met = opposition(tables_so_far(tournament), totals)
        keys = {pk: totals[pk].merit(met.get(pk, 0)) for pk, _, _ in field}

    order = sorted((withdrawn, keys[pk], seed, pk) for pk, withdrawn, seed in field)
    return [
        Line(rank, pk, totals[pk], met.get(pk), reached.get(pk)) for rank, (*_, pk) in enumerate(order, 1)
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


def _knockout_order(places: QuerySet[Place]) -> tuple[dict[int, tuple[Any, ...]], dict[int, int]]:
    """By the round reached, then the finish at that last table, then the tally there."""
    tables = defaultdict(list)
    columns = ("table__round", "table__number", "forfeited", "entrant__seed", "entrant", *Tally._fields)
    for round, number, forfeited, seed, entrant_id, *figures in places.values_list(*columns):
        tables[round, number].append((forfeited, Tally(*figures).merit(), seed, entrant_id))
    keys: dict[int, tuple[Any, ...]] = {}
    reached = {}
    for (round, _), table in sorted(tables.items()):
        for finish, (_, merit, _, entrant_id) in enumerate(sorted(table)):  # As `merit_at_table` sorts.
            keys[entrant_id] = (-round, finish, merit)
            reached[entrant_id] = round
    return keys, reached


def standings_csv(tournament: Tournament) -> bytes:
    """Without the columns that its format has no use for. It has `members` only if a team took part."""
    table = standings(tournament)
    rows = [row.as_json() for row in table]
    members = member_names([row.entrant.bot.owner for row in table], tournament.deadline)
    if any(owner.is_team for owner in members):
        rows = [
            each | {"members": members[row.entrant.bot.owner]} for each, row in zip(rows, table, strict=True)
        ]
    return spreadsheet(rows, [name for row in rows[:1] for name, value in row.items() if value is not None])
