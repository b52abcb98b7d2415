"""Rates a league's matches as they finish, and ranks its bots by one metric."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from arena.runner.record import win_shares
from arena.stats.least_squares import PlayedDeal, fit_skills
from arena.stats.matchmaker import rated_seats
from arena.stats.ranking import for_repeated_looks, rank_ranges, too_close_to_call
from arena.stats.rater import UNKNOWN, Rater, Skill
from botyard.authoring.deals import rotations, seating_of
from botyard.authoring.metrics import RANK, Metric
from engines import Game, Json
from engines.chance import shuffled


@dataclass
class Member:
    name: str
    version: str
    playing: bool = True
    """False for a bot that only the saved matches hold."""
    skill: Skill = UNKNOWN
    """Its rating by the site's rater, whatever the league's metric."""
    matches: int = 0
    seats: int = 0
    wins: float = 0
    scores: float = 0
    faults: int = 0


class Row(NamedTuple):
    member: Member
    skill: Skill
    rank: int
    rank_range: tuple[int, int]
    close_calls: list[str]
    """The names of the bots that it cannot be told apart from yet."""


class League:
    def __init__(self, game: Game[Any], members: list[Member], metric: Metric) -> None:
        self.members, self.metric = members, metric
        self.matches = 0
        self.seeds: set[int] = set()
        self._rater = Rater(game.beta, game.draw_probability, game.match_weight)
        self._deals: list[PlayedDeal] = []
        self._open_deal: list[Json] = []
        self._lineups: set[frozenset[int]] = set()

    @property
    def versions(self) -> list[str]:
        return [member.version for member in self.members]

    def add(self, record: Json) -> None:
        """Takes the next match. Each seat's `entrant` is an index into `members`."""
        seed, seating, seats = int(record["seed"], 16), seating_of(record), record["seats"]
        self.matches += 1
        self.seeds.add(seed)
        self._lineups.add(frozenset(seating))
        seated = [self.members[entrant] for entrant in seating]
        for member, seat, wins in zip(seated, seats, win_shares(record), strict=True):
            member.seats += 1
            member.wins += wins
            member.scores += seat["score"]
            member.faults += bool(seat["fault"])

        # As on a ladder, a bot that sits more than once is rated in just one seat, chosen by chance.
        counted = rated_seats(seating, shuffled(range(len(seats)), seed, f"rated seats {seating}"))
        skills = self._rater.rate([seated[n].skill for n in counted], [seats[n]["rank"] for n in counted])
        for number, skill in zip(counted, skills, strict=True):
            seated[number].skill = skill
            seated[number].matches += 1
        self._gather(record)

    def _gather(self, record: Json) -> None:
        """Collects whole deals for least squares. In part of a deal, some bots have had the better seats."""
        if self._open_deal and self._open_deal[0]["seed"] != record["seed"]:
            self._open_deal = []
        self._open_deal.append(record)
        lineup = seating_of(self._open_deal[0])
        if len(self._open_deal) == len(rotations(lineup, self.versions)):
            # Each match moved the line-up one seat further on.
            by_seat = map(self.metric.values, self._open_deal)
            self._deals.append(PlayedDeal(lineup, [each[n:] + each[:n] for n, each in enumerate(by_seat)]))
            self._open_deal = []

    def _comparable(self) -> set[int]:
        """The bots that are playing, and those that a chain of matches links to them."""
        linked = {number for number, member in enumerate(self.members) if member.playing}
        while more := {number for lineup in self._lineups if lineup & linked for number in lineup} - linked:
            linked |= more
        return linked

    def standings(self) -> list[Row]:
        """Best first. As on a ladder, the order is that of mu less two sigmas."""
        ranked = self._comparable()
        if self.metric is RANK:
            skills = [member.skill for member in self.members]
        else:
            skills = fit_skills([deal for deal in self._deals if deal.lineup[0] in ranked], len(self.members))
        order = sorted(sorted(ranked), key=lambda n: (not self.members[n].matches, -skills[n].low))
        members, skills = [self.members[n] for n in order], [skills[n] for n in order]
        wide = [
            for_repeated_looks(skill, member.matches) for member, skill in zip(members, skills, strict=True)
        ]
        rows = []
        for place, (best, worst) in enumerate(rank_ranges(wide, wide)):
            close = [
                n for n, other in enumerate(wide) if n != place and too_close_to_call(wide[place], other)
            ]
            ranks = min(best, place + 1), max(worst, place + 1)
            rows.append(
                Row(members[place], skills[place], place + 1, ranks, [members[n].name for n in close])
            )
        return rows
