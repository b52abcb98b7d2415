"""Seats a tournament's entrants at tables. Callers hold the tournament's lock."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Prefetch

from arena.stats import knockout, round_robin, swiss
from arena.stats.points import Tally, score_unplayed
from arena.tournaments.models import Entrant, Place, Table, Tournament
from arena.tournaments.standings import merit_at_table, standings, tables_so_far

Format = Tournament.Format
BATCH = 2000


class _Seating(NamedTuple):
    round: int
    number: int
    entrants: Sequence[int]
    bye: bool


def open_play(tournament: Tournament, seeds: Sequence[int]) -> None:
    """Pairs the first round, or all of a round robin's. `seeds` are the entrants' ids, the best first."""
    seats = tournament.seats
    match tournament.format:
        case Format.ROUND_ROBIN:
            plan = round_robin.schedule(len(seeds), seats)
            rounds = [[[seeds[index] for index in table] for table in tables] for tables in plan]
            count = len(rounds)
        case Format.SWISS:
            rounds = [swiss.pair(seeds, seats, [])]
            count = tournament.rounds or swiss.usual_rounds(len(seeds), seats)
        case _:
            rounds = [knockout.first_round(seeds, seats)]
            count = knockout.round_count(len(seeds), seats)
    tournament.update(rounds=count)
    _seat(tournament, 1, rounds)


def pair_next_round(tournament: Tournament) -> bool:
    """Call it once every table has finished. Returns False if there is no round left to play."""
    last = tournament.last_paired_round()
    if last == tournament.rounds or tournament.entrants.filter(withdrawn=False).count() < 2:
        return False
    if tournament.format == Format.SWISS:
        field = [row.entrant.pk for row in standings(tournament) if not row.entrant.withdrawn]
        tables = swiss.pair(field, tournament.seats, tables_so_far(tournament))
    else:
        tables = _survivors(tournament, last)
    _seat(tournament, last + 1, [tables])
    return True


def _survivors(tournament: Tournament, round: int) -> list[list[int]]:
    staying = Place.objects.filter(entrant__withdrawn=False).select_related("entrant")
    tables = tournament.tables.filter(round=round).prefetch_related(Prefetch("places", staying))
    merits = {place.entrant_id: merit_at_table(place) for table in tables for place in table.places.all()}
    finishes = [
        sorted((place.entrant_id for place in table.places.all()), key=merits.__getitem__) for table in tables
    ]
    return knockout.next_round(finishes, tournament.seats, merits.__getitem__)


def _seat(tournament: Tournament, first: int, rounds: Sequence[Sequence[Sequence[int]]]) -> None:
    seatings = []
    for round, lineups in enumerate(rounds, first):
        sizes = [len(lineup) for lineup in lineups]
        if tournament.format == Format.KNOCKOUT:
            byes = knockout.byes(sizes, tournament.seats)
        else:
            byes = [size < 2 for size in sizes]
        seatings += [_Seating(round, index + 1, lineups[index], bye) for index, bye in enumerate(byes)]

    tables = [
        Table(
            tournament=tournament,
            round=seating.round,
            number=seating.number,
            bye=seating.bye,
            deals_to_queue=0 if seating.bye else tournament.deals,
            matches_left=0 if seating.bye else tournament.table_matches,
        )
        for seating in seatings
    ]
    Table.objects.bulk_create(tables, BATCH)
    bye_points = _unplayed(tournament, [True])[0].points
    Place.objects.bulk_create(
        (
            Place(table=table, entrant_id=entrant, position=position, points=bye_points * table.bye)
            for table, seating in zip(tables, seatings, strict=True)
            for position, entrant in enumerate(seating.entrants)
        ),
        BATCH,
    )


def _unplayed(tournament: Tournament, present: Sequence[bool]) -> list[Tally]:
    """Scores a table that is not played. In a knockout it gives no points."""
    return score_unplayed(present, 0 if tournament.format == Format.KNOCKOUT else tournament.table_matches)


def forfeit(tournament: Tournament, entrant: Entrant, tables: Sequence[int]) -> None:
    """Restarts these tables without the entrant. A table with fewer than two left is not played."""
    places = Place.objects.filter(table__in=tables)
    places.update(**Tally()._asdict())
    places.filter(entrant=entrant).update(forfeited=True)
    restarted = Table.objects.filter(pk__in=tables)
    restarted.update(deals_to_queue=tournament.deals, matches_left=tournament.table_matches)

    walkovers, scored = [], []
    for table in restarted.prefetch_related("places"):
        present = [not place.forfeited for place in table.places.all()]
        if sum(present) < 2:
            walkovers.append(table.pk)
            for place, tally in zip(table.places.all(), _unplayed(tournament, present), strict=True):
                place.tally = tally
                scored.append(place)
    Place.objects.bulk_update(scored, ["points"])
    Table.objects.filter(pk__in=walkovers).update(bye=True, deals_to_queue=0, matches_left=0)
