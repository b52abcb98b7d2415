"""Draws a league's matches with the site's matchmaker, while earlier ones are still being played."""

from collections import Counter, deque
from collections.abc import Iterator
from random import Random
from statistics import fmean

from arena.runner.series import PlannedMatch
from arena.stats.matchmaker import Contestant, Rest, ladder_lineups
from arena.stats.rater import Skill
from botyard.authoring.deals import deal_seeds, rotations
from botyard.authoring.league.standings import League

SETTLED_MATCHES = 400
"""Unless a number of matches is asked for, each bot plays this many, counting those that were saved."""
LAG = 64
"""A line-up is drawn from the ratings of this many matches ago, so that `--jobs` does not change the league.

That holds up to 16 jobs. More have so many matches under way that the ratings are older still.
"""


class Planner:
    def __init__(self, league: League, players: int) -> None:
        self._league, self._players = league, players
        self._playing = [number for number, member in enumerate(league.members) if member.playing]
        self._matches = Counter({number: league.members[number].matches for number in self._playing})
        """How many matches each bot has played or is planned to play."""
        self._ratings: deque[list[Skill]] = deque()
        """The ratings after each recent match. Line-ups are drawn from the oldest of them."""
        self._first_rated = 0
        """How many matches this run had rated when the oldest of those ratings was noted."""
        self.note_ratings()

    def note_ratings(self) -> None:
        """Call it after the league has rated each match."""
        self._ratings.append([member.skill for member in self._league.members])

    def matches(self, first_seed: int, *, until_settled: bool) -> Iterator[PlannedMatch]:
        planned = 0
        for seed in deal_seeds(first_seed):
            if seed in self._league.seeds:  # A league that resumes with the same seed goes on to new deals.
                continue
            while self._first_rated < planned - LAG and len(self._ratings) > 1:
                self._ratings.popleft()
                self._first_rated += 1
            # With no fixed end, those who have played least count as unsettled, so a new bot catches up.
            enough = SETTLED_MATCHES if until_settled else int(fmean(self._matches.values())) + 1
            field = [Contestant(n, None, self._ratings[0][n], self._matches[n]) for n in self._playing]
            lineup = next(ladder_lineups(field, self._players, Rest(0, enough, enough), Random(seed)), None)
            if lineup is None:
                return
            for seating in rotations(lineup, self._league.versions):
                planned += 1
                self._matches.update(set(seating))
                yield PlannedMatch(seed, seating)
