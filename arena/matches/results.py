"""A submission's recent results, read from a limited number of its matches in two queries."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from arena.matches.models import LIVE, Match, Seat
from arena.matches.names import name_among, seat_names

WINDOW = 500
"""The matches of this many of its seats are read. A house bot may have several seats in one match."""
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
    winner_name: str


class Results(NamedTuple):
    matches: int
    by_opponent: list[tuple[Opponent, Meetings]]
    """The most often met first."""
    by_seat: list[tuple[int, Sittings]]
    losses: list[Setback]
    """The newest few matches that it won from no seat, and that it did not lose by faults alone."""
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
    finished = finished.exclude(match__in=Match.objects.filter(purpose=LIVE))
    seats = Seat.objects.filter(match__in=finished.values("match")[:WINDOW]).values_list(
        *_Place._fields,
        "submission",
        "submission__bot",
        "submission__bot__name",
        "submission__owner__username",
    )
    own = []
    ranks: defaultdict[int, list[int]] = defaultdict(list)
    rivals: defaultdict[int, list[tuple[Opponent, int]]] = defaultdict(list)
    for match, number, rank, fault, submission, bot, name, owner in seats.order_by("-match_id", "number"):
        ranks[match].append(rank)
        if submission == submission_id:
            own.append(_Place(match, number, rank, fault))
        else:
            rivals[match].append((Opponent(bot, name, owner), rank))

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

    best: dict[int, _Place] = {}
    for place in own:
        if not place.fault and (place.match not in best or place.rank < best[place.match].rank):
            best[place.match] = place
    losses = [place for place in best.values() if place.rank > 1][:MOST_SHOWN]
    faults = [place for place in own if place.fault][:MOST_SHOWN]
    shown = Seat.objects.filter(match__in=[place.match for place in losses + faults])
    shown = shown.select_related("match", "submission__bot", "submission__owner")
    matches = defaultdict(list)
    for seat in shown.defer("submission__log"):
        matches[seat.match_id].append(seat)
    return Results(
        len(ranks),
        sorted(by_opponent.items(), key=lambda item: (-item[1].count, item[0])),
        sorted(by_seat.items()),
        [_setback(matches[place.match], place.number) for place in losses],
        [_setback(matches[place.match], place.number) for place in faults],
    )


def _setback(seats: list[Seat], number: int) -> Setback:
    winner = min(seats, key=lambda seat: seat.rank or 0)
    return Setback(winner.match, seats[number], winner, name_among(winner, seat_names(seats)))
