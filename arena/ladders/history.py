"""The history of ratings: a submission's curve, and the changes that one match made."""

from typing import NamedTuple

from arena.ladders.models import Ladder, LadderMatch, Rating
from arena.stats.rater import Skill


class Point(NamedTuple):
    matches: int
    skill: Skill


class Change(NamedTuple):
    before: Skill
    after: Skill

    @property
    def gain(self) -> float:
        return self.after.mu - self.before.mu


class Effect(NamedTuple):
    ladder: Ladder
    finals: bool
    voided: str
    """Why the match does not count, if so."""
    superseded: bool
    """Whether it is from finals that were set aside, and so stays voided."""
    changes: dict[int, Change]
    """Keyed by seat, and empty until rated. It omits disqualified bots and a house bot's extra seats."""


def curve(rating: Rating) -> list[Point]:
    """Up to 65 points, evenly spaced, ending at the present. It needs no query."""
    earlier = [Point(int(n), Skill(mu, sigma)) for n, mu, sigma in rating.history if n < rating.matches]
    return [*earlier, Point(rating.matches, rating.skill)]


def effect_of(match_id: int) -> Effect | None:
    """None for a match that is on no ladder."""
    link = LadderMatch.objects.filter(pk=match_id).select_related("ladder").first()
    if link is None:
        return None
    changes = {int(row[0]): Change(Skill(*row[1:3]), Skill(*row[3:])) for row in link.changes or ()}
    return Effect(link.ladder, link.finals, link.voided, link.superseded, changes)
