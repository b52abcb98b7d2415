"""The one filter of matches, behind the Matches page, the API's list and exports."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from django.db.models import Q, QuerySet

from arena.ladders.models import Ladder
from arena.matches.games import require_known
from arena.matches.models import LIVE, Match, Seat
from arena.matches.search import PAGE_SIZE, Outcome, Page, find_matches, seat_condition
from arena.refusals import Refused
from arena.submissions.queries import find_submissions, given
from arena.tournaments.models import TableMatch


@dataclass(frozen=True)
class MatchFilter:
    """A match must meet every condition that is set."""

    game: str | None = None
    ladder: Ladder | None = None
    tournament: int | None = None
    status: str | None = None
    since: datetime | None = None
    until: datetime | None = None
    # These four choose submissions, one of which must have played. `outcome` and `fault` then apply to it.
    owner: str | None = None
    bot_name: str | None = None
    bots: list[int] | None = None
    submission: int | None = None
    outcome: Outcome | None = None
    fault: bool = False
    most_submissions: int | None = None
    """Each submission costs an index scan, so a search can be limited to this many of the newest."""
    purpose: str | None = None
    """Live matches are left out unless this asks for them."""

    def __post_init__(self) -> None:
        require_known(self.game)
        if self.ladder and self.tournament:
            raise Refused("ladder", "A match is a ladder's or a tournament's, never both. Give one of them.")
        if self.outcome and self.submissions is None:
            raise Refused("", "To filter by outcome, also name the bot or submission that won or lost.")

    @cached_property
    def _chosen(self) -> list[int] | None:
        named = given(bot__name__iexact=self.bot_name, bot__in=self.bots, pk=self.submission)
        if not (named or self.owner):
            return None
        found = find_submissions(self.game or (self.ladder.game if self.ladder else None), self.owner)
        ids = found.filter(named).order_by("-pk").values_list("pk", flat=True)
        return list(ids[: self.most_submissions and self.most_submissions + 1])

    @property
    def submissions(self) -> list[int] | None:
        return self._chosen and self._chosen[: self.most_submissions]

    @property
    def cut_short(self) -> bool:
        return self.submissions != self._chosen

    def page(self, before: int | None = None, size: int = PAGE_SIZE, after: int | None = None) -> Page:
        """The newest matches whose id is below `before`, or the oldest above `after`."""
        return find_matches(
            game=self.game,
            status=self.status,
            submissions=self.submissions,
            outcome=self.outcome,
            fault=self.fault,
            event=self._event(),
            also=self._conditions(),
            before=before,
            after=after,
            size=size,
        )

    def all(self) -> QuerySet[Match]:
        """The same matches as on all the pages, for a caller that reads every one."""
        matches = Match.objects.filter(given(game=self.game, status=self.status), self._conditions())
        if (event := self._event()) is not None:
            matches = matches.filter(pk__in=event.values("match"))
        if self.submissions is None:
            return matches.filter(has_fault=True) if self.fault else matches
        condition = seat_condition(self.submissions, self.outcome, self.fault)
        seats = Seat.objects.filter(condition, submission__in=self.submissions)
        return matches.filter(pk__in=seats.values("match"))

    def _conditions(self) -> Q:
        purpose = Q(purpose=self.purpose) if self.purpose else ~Q(purpose=LIVE)
        return purpose & given(finished_at__gte=self.since, finished_at__lt=self.until)

    def _event(self) -> QuerySet[Any] | None:
        if self.tournament:
            return TableMatch.objects.filter(tournament=self.tournament)
        return self.ladder.matches.all() if self.ladder else None
