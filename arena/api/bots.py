from datetime import datetime

from django.http import HttpRequest
from ninja import Router, Schema
from pydantic import Field

from arena.accounts.teams import teams_of
from arena.api.auth import TOKEN, caller, owned
from arena.api.schemas import Id, Name, Slug, answers, list_of, one, page_of
from arena.ladders import entries
from arena.matches.games import require_known
from arena.participation import State, participations
from arena.submissions.models import Bot
from arena.submissions.queries import find_bots
from arena.submissions.uploads import rename
from arena.trials.challenges import challenges_left
from engines import Json

router = Router(tags=["bots"])


class MeOut(Schema):
    username: str
    is_staff: bool
    challenges_left: int | None = Field(description="Null for staff, who have no quota.")
    teams: list[str] = Field([], description="The names of your teams. Left out if you are in none.")


class BotOut(Schema):
    id: int
    name: str
    game: str
    owner: str = Field(validation_alias="owner.username")
    current: int | None = Field(
        validation_alias="current_id",
        description="The submission that plays for it. Null until one is ready.",
    )
    retired: bool
    created_at: datetime


class ParticipationOut(Schema):
    ladder: str | None
    tournament: int | None
    title: str
    state: State
    will_play: bool
    submission: int | None = Field(description="The version that plays there, or played.")
    reason: str


class NameIn(Schema):
    name: str


@router.get("me", auth=TOKEN, response=answers(MeOut), exclude_defaults=True)
def check_token(request: HttpRequest) -> Json:
    """Whose token this is. Your bots are at `bots?owner=` with this `username`."""
    user = caller(request)
    return {
        "username": user.username,
        "is_staff": user.is_staff,
        "challenges_left": challenges_left(user),
        "teams": [team.username for team in teams_of(user)],
    }


@router.get("bots", response=list_of(BotOut))
def list_bots(
    request: HttpRequest,
    game: Slug | None = None,
    owner: Name | None = None,
    name: Name | None = None,
    cursor: Id | None = None,
) -> Json:
    """Newest first. Names match whole, in any letter case."""
    require_known(game)
    return page_of(request, find_bots(game, owner, name), cursor)


@router.get("bots/{id}", response=answers(BotOut))
def get_bot(request: HttpRequest, id: Id) -> Bot:
    """Its versions are at `submissions?bot=`, and its matches at `matches?bot=`."""
    return one(find_bots(), pk=id)


@router.get("bots/{id}/competitions", response=list_of(ParticipationOut, paged=False))
def list_competitions_of_bot(request: HttpRequest, id: Id) -> Json:
    """Whether it will play in each of its ladders and tournaments, and if not, why not."""
    return {"items": [part.as_json() for part in participations([one(find_bots(), pk=id)])]}


@router.post("bots/{id}/retire", auth=TOKEN, response=answers(BotOut))
def retire_bot(request: HttpRequest, id: Id) -> Bot:
    """It leaves the ladders and is given no new matches."""
    entries.retire(owned(request, Bot, id), True)
    return get_bot(request, id)


@router.post("bots/{id}/bring-back", auth=TOKEN, response=answers(BotOut))
def bring_back_bot(request: HttpRequest, id: Id) -> Bot:
    """A retired bot plays again, with the rating it had."""
    entries.retire(owned(request, Bot, id), False)
    return get_bot(request, id)


@router.post("bots/{id}/rename", auth=TOKEN, response=answers(BotOut))
def rename_bot(request: HttpRequest, id: Id, new: NameIn) -> Bot:
    """It keeps its versions, ratings and entries. Upload its next version under the new name."""
    rename(owned(request, Bot, id), new.name)
    return get_bot(request, id)
