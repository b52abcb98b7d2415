"""A knockout's tables as the columns of a bracket, including those that are not paired yet."""

from typing import NamedTuple

from arena.stats import knockout
from arena.tournaments.models import Tournament
from arena.tournaments.tables import Sheet, sheets

MOST_COLUMNS = 5
"""A larger knockout's earlier rounds are listed one at a time instead."""


class Box(NamedTuple):
    number: int
    sheet: Sheet | None
    expected: list[str]
    """Describes who will sit there, for a table that is not paired yet."""


class Column(NamedTuple):
    title: str
    boxes: list[Box]


def round_title(round: int, rounds: int) -> str:
    """
    >>> [round_title(round, 4) for round in (1, 2, 3, 4)]
    ['Round 1', 'Quarter-finals', 'Semi-finals', 'Final']
    """
    return {0: "Final", 1: "Semi-finals", 2: "Quarter-finals"}.get(rounds - round, f"Round {round}")


def bracket(tournament: Tournament, entrants: int) -> list[Column]:
    rounds = knockout.round_count(entrants, tournament.seats)
    first = max(1, rounds - MOST_COLUMNS + 1)
    paired = sheets(tournament, round__gte=first)
    at = {(sheet.table.round, sheet.table.number): sheet for sheet in paired}
    seeds = knockout.first_round(range(1, entrants + 1), tournament.seats)

    def box(round: int, number: int) -> Box:
        if round == 1:
            return Box(number, at.get((round, number)), [f"Seed {seed}" for seed in seeds[number - 1]])
        half = tournament.seats // 2
        top = "Winner" if half == 1 else f"Top {half}"
        expected = [f"{top} of table {feeder}" for feeder in (2 * number - 1, 2 * number)]
        return Box(number, at.get((round, number)), expected + ["Best of the rest"] * (tournament.seats % 2))

    return [
        Column(round_title(round, rounds), [box(round, n + 1) for n in range(2 ** (rounds - round))])
        for round in range(first, rounds + 1)
    ]
