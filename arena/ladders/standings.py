"""A ladder's leaderboard, in two queries whose cost does not depend on how many matches it has played."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from arena.accounts.teams import team_names_of
from arena.ladders.history import curve
from arena.ladders.models import Entry, Ladder, Rating
from arena.refusals import Refused
from arena.stats.ranking import rank_ranges, too_close_to_call
from arena.stats.rater import Skill
from arena.submissions.models import Bot
from engines import Json

TREND_POINTS = 16


class Standing(NamedTuple):
    rank: int
    best_rank: int
    worst_rank: int
    """With `best_rank`, the range in which its true rank plausibly lies."""
    close_to_next: bool
    """Whether it and the bot ranked just below are too close to call."""
    rating: Rating
    """With its submission, and that submission's bot and owner, already fetched."""

    @property
    def trend(self) -> list[float]:
        """Its mu over its matches, the oldest first."""
        points = curve(self.rating)
        return [point.skill.mu for point in points[:: -(len(points) // TREND_POINTS + 1)]][::-1]

    def as_json(self) -> Json:
        rating, submission = self.rating, self.rating.submission
        return {
            "rank": self.rank,
            "best_rank": self.best_rank,
            "worst_rank": self.worst_rank,
            "close_to_next": self.close_to_next,
            "bot": submission.bot.name,
            "owner": submission.owner.username,
            "submission": submission.pk,
            "language": submission.language,
            "rating": rating.skill.low,
            "mu": rating.mu,
            "sigma": rating.sigma,
            "matches": rating.matches,
            "wins": rating.wins,
            "faults": rating.faults,
            "benched": rating.benched or None,
        }


class Page(NamedTuple):
    rows: list[Standing]
    total: int
    """How many rows there are on all pages, after the search."""


class _Line(NamedTuple):
    rating_id: int
    mu: float
    sigma: float
    matches: int
    wins: float
    faults: int
    bot_id: int
    bot: str
    owner: str
    language: str


SORTS: dict[str, Callable[[_Line], float | str]] = {
    "rank": lambda line: 0,
    "bot": lambda line: line.bot.casefold(),
    "owner": lambda line: line.owner.casefold(),
    "language": lambda line: line.language,
    "mu": lambda line: -line.mu,
    "matches": lambda line: -line.matches,
    "wins": lambda line: -line.wins / (line.matches or 1),
    "faults": lambda line: -line.faults / (line.matches or 1),
}
"""Names sort from A to Z, and figures from the highest. Ties keep their rank order."""


def standings(
    ladder: Ladder,
    offset: int = 0,
    limit: int | None = 100,
    *,
    search: str = "",
    sort: str = "rank",
    bot_id: int | None = None,
    unrated_last: bool = False,
) -> Page:
    """Bots ranked by `Skill.low`. Searching, sorting or choosing one bot leaves each bot its true rank.

    `search` is part of a bot's or an owner's name, or the whole name of a team's member. `sort` is a key
    of SORTS, reversed by a leading "-"; anything else means rank. `unrated_last` puts bots with no matches
    after the rest. Every caller but the API asks for that.
    """
    columns = ladder.entries.filter(Entry.RANKED).values_list(
        *("rating", "rating__mu", "rating__sigma", "rating__matches", "rating__wins", "rating__faults"),
        *("bot", "bot__name", "bot__owner__username", "rating__submission__language"),
    )
    lines = sorted(map(_Line._make, columns), key=lambda line: (-Skill(line.mu, line.sigma).low, line.bot_id))
    if unrated_last:
        lines.sort(key=lambda line: not line.matches)
    field = [Skill(line.mu, line.sigma) for line in lines]
    ranked = field[: sum(line.matches > 0 for line in lines)] if unrated_last else field

    wanted, key = search.strip().casefold(), SORTS.get(sort.removeprefix("-"), SORTS["rank"])
    teams = team_names_of(wanted) if wanted else ()
    places = [
        place
        for place, line in enumerate(lines)
        if bot_id in (None, line.bot_id)
        and (wanted in line.bot.casefold() or wanted in line.owner.casefold() or line.owner in teams)
    ]
    places.sort(key=lambda place: key(lines[place]))
    shown = (places[::-1] if sort.startswith("-") else places)[offset:][:limit]

    details = Rating.objects.select_related("submission__bot", "submission__owner").defer("submission__log")
    ratings = details.in_bulk([lines[place].rating_id for place in shown])
    rows = []
    for place, (best, worst) in zip(
        shown, rank_ranges([field[place] for place in shown], ranked), strict=True
    ):
        rating = ratings[lines[place].rating_id]
        rating.mu, rating.sigma = field[place]  # A match may have been rated since the first query.
        close = any(too_close_to_call(*pair) for pair in pairwise(ranked[place : place + 2]))
        rows.append(Standing(place + 1, best, worst, close, rating))
    return Page(rows, len(places))


def whole_standings(ladder: Ladder) -> list[Standing]:
    """Every row, to be kept or acted on. The caller holds the ladder's lock. Refuses during a rebuild."""
    if ladder.rebuilding:
        raise Refused(
            "ladder",
            f"The ratings of {ladder} are being worked out again: {ladder.rated:,} of {ladder.numbered:,} "
            "matches so far. Try again when its page no longer says so.",
        )
    return standings(ladder, limit=None, unrated_last=True).rows


def ranked_skills(ladder: Ladder) -> list[Skill]:
    rows = ladder.entries.filter(Entry.RANKED).values_list("rating__mu", "rating__sigma")
    return [Skill(*row) for row in rows]


def standing_of(ladder: Ladder, bot_id: int) -> Standing | None:
    return next(iter(standings(ladder, bot_id=bot_id, unrated_last=True).rows), None)


def current_standing(entry: Entry, bot: Bot) -> Standing | None:
    """The standing of the bot's current version. None while the ladder has yet to follow a change to it."""
    if bot.retired or not entry.rating or entry.rating.submission_id != bot.current_id:
        return None
    return standing_of(entry.ladder, bot.pk)
