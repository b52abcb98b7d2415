from collections.abc import Callable, Sequence
from typing import Any, Literal

from django.http import HttpRequest
from ninja import Query, Router, Schema
from ninja.decorators import decorate_view
from pydantic import Field

from arena.api.auth import TOKEN, caller
from arena.api.schemas import PAGE_SIZE, Id, Slug, answers, list_of, next_url, one
from arena.caching.serving import api_answer
from arena.filtering import MatchFilter
from arena.ladders.models import Ladder
from arena.matches.expiry import seats_without_logs
from arena.matches.models import Match
from arena.matches.records import private_logs, record_of, summary_of, with_moves
from arena.matches.search import Outcome
from arena.voiding import voided_among
from engines import Json

router = Router(tags=["matches"])

MatchStatus = Literal["queued", "running", "finished", "cancelled", "failed"]


class FaultOut(Schema):
    kind: Literal["start", "crash", "timeout", "memory", "illegal_move", "output"]
    turn: int | None
    message: str


class SeatOut(Schema):
    bot: str
    owner: str
    submission: int | None = Field(description="Null for a person's seat in a live match.")
    score: int | None
    rank: int | None
    fault: FaultOut | None


class MoveOut(Schema):
    seat: int
    move: str
    by: Literal["bot", "forced", "passive", "person"]
    cpu_us: int


class MatchSummary(Schema):
    id: int
    deal: int
    game: str
    purpose: str
    status: MatchStatus
    finished_at: str | None
    seats: list[SeatOut]
    voided: str | None = Field(None, description="Present if it does not count: the reason.")


class MatchRecord(MatchSummary):
    format: int
    rules: int
    components: str
    component_set: dict[str, Any] | None = Field(
        None, description="Present unless it is the game's current set and a released one."
    )
    clock: dict[str, int]
    seed: str | None = Field(None, description="Present once the match is finished.")
    moves: list[MoveOut] | None = Field(None, description="Present once the match is finished.")


class MatchQuery(Schema):
    game: Slug | None = None
    ladder: Slug | None = None
    tournament: Id | None = None
    status: MatchStatus | None = None
    purpose: Slug | None = Field(None, description="Live matches are left out unless this is `live`.")
    submission: Id | None = None
    bot: Id | None = None
    outcome: Outcome | None = Field(None, description="For the given submission or bot.")
    fault: bool = Field(False, description="Only matches with a fault: by the submission or bot, if given.")
    cursor: Id | None = None


class LogOut(Schema):
    seat: int
    log: str
    expired: bool = Field(description="It is too old to keep, or was deleted to free storage.")


@router.get("matches", response=list_of(MatchSummary), exclude_unset=True)
def list_matches(request: HttpRequest, wanted: Query[MatchQuery]) -> Json:
    """Summaries, newest first."""
    page = MatchFilter(
        ladder=one(Ladder, slug=wanted.ladder) if wanted.ladder else None,
        bots=[wanted.bot] if wanted.bot else None,
        **wanted.dict(exclude={"ladder", "bot", "cursor"}),
    ).page(wanted.cursor, PAGE_SIZE)
    return {"items": _marked(page.matches, summary_of), "next": next_url(request, page.next)}


@router.get("matches/{id}", response=answers(MatchRecord), exclude_unset=True)
@decorate_view(api_answer)
def get_match(request: HttpRequest, id: Id) -> Json:
    """The match record, format 1."""
    return _marked([one(with_moves(Match.objects.all()), pk=id)], record_of)[0]


def _marked(matches: Sequence[Match], describe: Callable[[Match], Json]) -> list[Json]:
    marks = {pk: {"voided": reason} for pk, reason in voided_among(matches).items()}
    return [describe(match) | marks.get(match.pk, {}) for match in matches]


@router.get("matches/{id}/logs", auth=TOKEN, response=list_of(LogOut, paged=False))
def get_match_logs(request: HttpRequest, id: Id) -> Json:
    """The private logs of your own seats. Staff get every seat's."""
    match = one(Match, pk=id)
    gone = seats_without_logs(match)
    items = [
        {"seat": seat, "log": log, "expired": seat in gone}
        for seat, log in private_logs(match, caller(request)).items()
    ]
    return {"items": items}
