from typing import Any, Literal

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Query, Router, Schema
from ninja.errors import HttpError
from pydantic import Field

from arena.api.auth import TOKEN, caller
from arena.api.schemas import PAGE_SIZE, Id, Slug, answers, next_url, one
from arena.ladders.models import Ladder
from arena.matches.expiry import has_expired
from arena.matches.models import Match
from arena.matches.records import private_logs, record_of, summary_of, with_moves
from arena.matches.search import Outcome, find_matches
from arena.submissions.models import Submission
from arena.tournaments.models import TableMatch
from engines import GAMES, Json

router = Router(tags=["matches"])

MatchStatus = Literal["queued", "running", "finished", "cancelled", "failed"]


class FaultOut(Schema):
    kind: Literal["start", "crash", "timeout", "memory", "illegal_move", "output"]
    turn: int | None
    message: str


class SeatOut(Schema):
    bot: str
    owner: str
    submission: int
    score: int | None
    rank: int | None
    fault: FaultOut | None


class MoveOut(Schema):
    seat: int
    move: str
    by: Literal["bot", "forced", "passive"]
    cpu_us: int


class MatchSummary(Schema):
    id: int
    deal: int
    game: str
    purpose: str
    status: MatchStatus
    finished_at: str | None
    seats: list[SeatOut]


class MatchRecord(MatchSummary):
    format: int
    rules: int
    components: str
    component_set: dict[str, Any] | None = Field(
        None, description="Present if the set is not the shipped one."
    )
    clock: dict[str, int]
    seed: str | None = Field(None, description="Present once the match is finished.")
    moves: list[MoveOut] | None = Field(None, description="Present once the match is finished.")


class MatchList(Schema):
    items: list[MatchSummary]
    next: str | None


class MatchFilter(Schema):
    game: Slug | None = None
    ladder: Slug | None = None
    tournament: Id | None = None
    status: MatchStatus | None = None
    submission: Id | None = None
    bot: Id | None = None
    outcome: Outcome | None = Field(None, description="For the given submission or bot.")
    fault: bool = Field(False, description="Only matches with a fault: by the submission or bot, if given.")
    cursor: Id | None = None

    def event(self) -> QuerySet[Any] | None:
        if self.ladder and self.tournament:
            raise HttpError(400, "A match is a ladder's or a tournament's, never both. Give one of them.")
        if self.tournament:
            return TableMatch.objects.filter(tournament=self.tournament)
        return one(Ladder.objects.all(), slug=self.ladder).matches.all() if self.ladder else None

    def submission_ids(self) -> list[int] | None:
        given = {key: value for key, value in (("pk", self.submission), ("bot", self.bot)) if value}
        return list(Submission.objects.filter(**given).values_list("pk", flat=True)) if given else None


class LogOut(Schema):
    seat: int
    log: str
    expired: bool = Field(description="The match is older than the site keeps logs, so `log` is empty.")


class LogList(Schema):
    items: list[LogOut]
    next: None = None


@router.get("matches", response=answers(MatchList))
def list_matches(request: HttpRequest, wanted: Query[MatchFilter]) -> Json:
    """Summaries, newest first."""
    if wanted.game and wanted.game not in GAMES:
        raise HttpError(400, f"There is no game {wanted.game!r}. Choose one of: {', '.join(GAMES)}.")
    if wanted.outcome and not (wanted.submission or wanted.bot):
        raise HttpError(400, "An outcome is somebody's: give `submission` or `bot` with it.")
    page = find_matches(
        game=wanted.game,
        status=wanted.status,
        submissions=wanted.submission_ids(),
        outcome=wanted.outcome,
        fault=wanted.fault,
        event=wanted.event(),
        before=wanted.cursor,
        size=PAGE_SIZE,
    )
    return {"items": [summary_of(match) for match in page.matches], "next": next_url(request, page.next)}


@router.get("matches/{id}", response=answers(MatchRecord), exclude_unset=True)
def get_match(request: HttpRequest, id: Id) -> Json:
    """The match record, format 1."""
    return record_of(one(with_moves(Match.objects.all()), pk=id))


@router.get("matches/{id}/logs", auth=TOKEN, response=answers(LogList))
def get_match_logs(request: HttpRequest, id: Id) -> Json:
    """The private logs of your own seats. Staff get every seat's."""
    match = one(Match.objects.all(), pk=id)
    items = [
        {"seat": seat, "log": log, "expired": has_expired(log, match.finished_at)}
        for seat, log in private_logs(match, caller(request)).items()
    ]
    return {"items": items}
