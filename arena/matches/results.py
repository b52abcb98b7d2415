"""A submission's recent results, read from a limited number of its matches in four queries."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from arena.matches.models import Match, Seat
from arena.matches.records import with_seats

WINDOW = 500
"""The most seats that are read. A bot has one in each match, though a house bot may have several."""
MOST_SHOWN = 6


class Opponent(NamedTuple):
    bot_id: int
    name: str
    owner: str


@dataclass
class Meetings:
    """How often it finished ahead of, level with and behind one opponent."""

    ahead: int = 0
    level: int = 0
    behind: int = 0

    @property
    def count(self) -> int:
        return self.ahead + self.level + self.behind

    @property
    def share(self) -> float:
        return (self.ahead + self.level / 2) / self.count


@dataclass
class Sittings:
    """Its matches from one seat. A shared first place splits the win."""

    count: int = 0
    wins: float = 0
    places: int = 0

    @property
    def share(self) -> float:
        return self.wins / self.count

    @property
    def mean_place(self) -> float:
        return self.places / self.count


class Setback(NamedTuple):
    match: Match
    seat: Seat
    winner: Seat


class Results(NamedTuple):
    matches: int
    by_opponent: list[tuple[Opponent, Meetings]]
    """The most often met first."""
    by_seat: list[tuple[int, Sittings]]
    losses: list[Setback]
    """The newest few that were not faults."""
    faults: list[Setback]

    @property
    def listed(self) -> list[Match]:
        return [setback.match for setback in self.losses + self.faults]


class _Place(NamedTuple):
    match: int
    number: int
    rank: int
    fault: str


def recent_results(submission_id: int) -> Results:
    finished = Seat.objects.filter(submission=submission_id, rank__isnull=False).order_by("-match_id")
    own = list(map(_Place._make, finished.values_list(*_Place._fields)[:WINDOW]))
    seats = Seat.objects.filter(match__in={place.match for place in own}).values_list(
        "match",
        "rank",
        "submission",
        "submission__bot",
        "submission__bot__name",
        "submission__owner__username",
    )
    ranks: defaultdict[int, list[int]] = defaultdict(list)
    rivals: defaultdict[int, list[tuple[Opponent, int]]] = defaultdict(list)
    for match, rank, submission, bot, name, owner in seats:
        ranks[match].append(rank or 0)
        if submission != submission_id:
            rivals[match].append((Opponent(bot, name, owner), rank or 0))

    by_opponent: defaultdict[Opponent, Meetings] = defaultdict(Meetings)
    by_seat: defaultdict[int, Sittings] = defaultdict(Sittings)
    for place in own:
        sittings = by_seat[place.number]
        sittings.count += 1
        sittings.places += place.rank
        if place.rank == 1 and not place.fault:
            sittings.wins += 1 / ranks[place.match].count(1)
        for opponent, rank in rivals[place.match]:
            meetings = by_opponent[opponent]
            meetings.ahead += place.rank < rank
            meetings.level += place.rank == rank
            meetings.behind += place.rank > rank

    losses = [place for place in own if place.rank > 1 and not place.fault][:MOST_SHOWN]
    faults = [place for place in own if place.fault][:MOST_SHOWN]
    matches = with_seats(Match.objects.all()).in_bulk([place.match for place in losses + faults])
    return Results(
        len(ranks),
        sorted(by_opponent.items(), key=lambda item: (-item[1].count, item[0])),
        sorted(by_seat.items()),
        [_setback(matches[place.match], place.number) for place in losses],
        [_setback(matches[place.match], place.number) for place in faults],
    )


def _setback(match: Match, number: int) -> Setback:
    seats = list(match.seats.all())
    return Setback(match, seats[number], min(seats, key=lambda seat: seat.rank or 0))
