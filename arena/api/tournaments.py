from datetime import datetime
from typing import Literal

from django.http import HttpRequest
from ninja import Router, Schema, Status
from ninja.decorators import decorate_view
from ninja.errors import HttpError
from pydantic import AwareDatetime, ConfigDict, Field

from arena.accounts.models import SchoolClass
from arena.api.auth import TOKEN, caller, owned, require_staff
from arena.api.schemas import Id, Slug, answers, list_of, one, page_of
from arena.caching.serving import api_answer
from arena.ladders.models import Ladder
from arena.refusals import Refused
from arena.submissions.models import Bot
from arena.tournaments import entrants, lifecycle
from arena.tournaments.models import USUAL_DEALS, Entrant, Tournament
from arena.tournaments.progress import forecast, progress
from arena.tournaments.queries import absentees_of
from arena.tournaments.standings import entrants_of, standings
from arena.tournaments.tables import sheets
from engines import Json

router = Router(tags=["tournaments"])

Format = Literal["round-robin", "swiss", "knockout"]


class TournamentIn(Schema):
    # A misspelt `starts_at` must not start it now.
    model_config = ConfigDict(extra="forbid")

    name: str
    game: str
    format: Format
    players: int = Field(description="The table size.")
    entrants: list[Id] = Field([], fail_fast=True, description="Ids of ready submissions.")
    top: int | None = Field(None, description="Instead of `entrants`: so many from the top of the ladder.")
    registration: bool = Field(False, description="Owners may enter one bot each, until it starts.")
    ladder: Slug | None = Field(
        None, description="Gives the seeds, clock and components. Default: the game's."
    )
    deals: int = Field(USUAL_DEALS, description="For each table. Each is played once from every seat.")
    rounds: int | None = Field(None, description="For a Swiss. By default it follows from the field's size.")
    starts_at: AwareDatetime | None = Field(
        None, description="Default: now, or with `registration` on request."
    )
    description: str = ""
    kept_to: Id | None = Field(None, description="The id of a class. Only its students take part.")

    def draft(self) -> lifecycle.Draft:
        if self.registration and self.top is not None:
            raise HttpError(400, "Give `top` or `registration`, but not both.")
        entry = "open" if self.registration else "chosen" if self.top is None else "top"
        ladder = one(Ladder, slug=self.ladder) if self.ladder else None
        plain = self.dict(include={"name", "format", "top", "deals", "rounds", "starts_at", "description"})
        plain["kept_to"] = None if self.kept_to is None else one(SchoolClass, pk=self.kept_to)
        try:
            return lifecycle.draft(
                self.game, self.entrants, (), ladder, seats=self.players, entry=entry, **plain
            )
        except Refused as refusal:
            raise HttpError(400, f"{refusal.field.replace('seats', 'players')}: {refusal}") from refusal


class ScheduleIn(Schema):
    starts_at: AwareDatetime | None = Field(description="Null makes it wait to be started.")


class EntrantIn(Schema):
    bot: Id


class EntrantOut(Schema):
    id: int
    bot: str = Field(validation_alias="bot.name")
    owner: str = Field(validation_alias="bot.owner.username")
    submission: int | None = Field(
        validation_alias="submission_id", description="Null until the start fixes it."
    )


class AbsenteeOut(Schema):
    bot: str = Field(validation_alias="bot.name")
    owner: str = Field(validation_alias="bot.owner.username")
    reason: str


class ProgressOut(Schema):
    entrants: int
    rounds: int | None
    round: int | None
    matches: int = Field(description="In all, if nobody else withdraws.")
    played: int
    drawn: int = Field(description="Matches that could not be played, and were scored as ties.")
    seconds_left: int | None = Field(description="An estimate.")
    obstacle: str | None


class TournamentStanding(Schema):
    rank: int
    submission: int
    matches: int = Field(description="Those that it played and that count. A bye is none.")
    bot: str
    owner: str
    entrant: int
    seed: int
    points: float
    opposition: float | None = Field(description="In a Swiss: the mean points of those it met.")
    wins: float
    faults: int
    mean_score: float
    reached: int | None = Field(description="In a knockout: its last round.")
    withdrawn: bool


class TournamentSummary(Schema):
    id: int
    name: str
    description: str
    game: str
    format: Format
    players: int = Field(validation_alias="seats")
    deals: int
    status: Literal["scheduled", "running", "paused", "finished", "cancelled"]
    note: str
    entry: Literal["chosen", "top", "open"]
    clock: dict[str, int] = Field(validation_alias="clock.as_json")
    starts_at: datetime | None
    started_at: datetime | None
    ended_at: datetime | None


class TournamentOut(TournamentSummary):
    progress: ProgressOut
    entrants: list[EntrantOut]
    left_out: list[AbsenteeOut] = Field(description="Those that had nothing to play at the start.")
    standings: list[TournamentStanding] = Field(description="Empty until it starts.")

    resolve_progress = staticmethod(lambda tournament: progress(tournament).as_json())
    resolve_entrants = staticmethod(entrants_of)
    resolve_left_out = staticmethod(absentees_of)
    resolve_standings = staticmethod(lambda tournament: [row.as_json() for row in standings(tournament)])


class PlaceOut(Schema):
    submission: int
    bot: str
    owner: str
    points: float
    matches: int
    forfeited: bool


class TableOut(Schema):
    round: int
    number: int
    status: Literal["waiting", "playing", "finished", "bye", "abandoned"]
    fillers: int
    places: list[PlaceOut] = Field(description="The best first.")


@router.post("tournaments", auth=TOKEN, response=answers(TournamentOut, 201))
def create_tournament(request: HttpRequest, tournament: TournamentIn) -> Status[Tournament]:
    """Staff only. It starts at once, unless it has `starts_at` or `registration`."""
    require_staff(request)
    return Status(201, lifecycle.create(tournament.draft()))


@router.post("tournaments/estimate", auth=TOKEN, response=answers(ProgressOut))
def estimate_tournament(request: HttpRequest, tournament: TournamentIn) -> Json:
    """Staff only. The size and likely duration of such a tournament. Nothing is created."""
    require_staff(request)
    return forecast(*tournament.draft()).as_json()


@router.get("tournaments", response=list_of(TournamentSummary))
@decorate_view(api_answer)
def list_tournaments(request: HttpRequest, cursor: Id | None = None) -> Json:
    return page_of(request, Tournament.objects.all(), cursor)


@router.get("tournaments/{id}", response=answers(TournamentOut))
@decorate_view(api_answer)
def get_tournament(request: HttpRequest, id: Id) -> Tournament:
    """With all its standings. Its matches are at `matches?tournament=`."""
    return one(Tournament, pk=id)


@router.get("tournaments/{id}/rounds/{round}", response=list_of(TableOut, paged=False))
@decorate_view(api_answer)
def get_round(request: HttpRequest, id: Id, round: Id) -> Json:
    """Its tables: none until it has been paired."""
    tournament = one(Tournament, pk=id)
    return {"items": [sheet.as_json() for sheet in sheets(tournament, round=round)]}


@router.post("tournaments/{id}/entrants", auth=TOKEN, response=answers(EntrantOut, 201))
def register_for_tournament(request: HttpRequest, id: Id, entrant: EntrantIn) -> Status[Entrant]:
    """Enter one of your bots, in place of any other. Its last good upload before the deadline plays.

    A bot that staff enter is added, and replaces none.
    """
    bot = owned(request, Bot, entrant.bot)
    return Status(201, entrants.register(one(Tournament, pk=id), bot, caller(request)))


@router.delete("tournaments/{id}/entrants/{entrant}", auth=TOKEN, response=answers(None, 204))
def withdraw_from_tournament(request: HttpRequest, id: Id, entrant: Id) -> Status[None]:
    leaving = one(one(Tournament, pk=id).entrants.all(), pk=entrant)
    owned(request, Bot, leaving.bot_id)
    entrants.withdraw(leaving, caller(request))
    return Status(204, None)


@router.post("tournaments/{id}/schedule", auth=TOKEN, response=answers(TournamentOut))
def schedule_tournament(request: HttpRequest, id: Id, when: ScheduleIn) -> Tournament:
    """Staff only."""
    require_staff(request)
    lifecycle.schedule(tournament := one(Tournament, pk=id), when.starts_at)
    return tournament


@router.post("tournaments/{id}/{action}", auth=TOKEN, response=answers(TournamentOut))
def steer_tournament(
    request: HttpRequest, id: Id, action: Literal["start", "pause", "resume", "cancel"]
) -> Tournament:
    """Staff only."""
    require_staff(request)
    lifecycle.ACTIONS[action](tournament := one(Tournament, pk=id))
    return tournament
