from datetime import datetime

from django.http import HttpRequest
from ninja import Router, Schema
from ninja.errors import HttpError
from pydantic import Field

from arena.api.auth import TOKEN, caller
from arena.api.schemas import Id, Name, Slug, answers, one, page_of
from arena.matches.games import require_known
from arena.submissions.models import Bot
from arena.submissions.queries import find_bots
from arena.submissions.uploads import set_retired
from arena.trials.challenges import challenges_left
from engines import Json

router = Router(tags=["bots"])


class MeOut(Schema):
    username: str
    is_staff: bool
    challenges_left: int | None = Field(description="Null for staff, who have no quota.")


class BotOut(Schema):
    id: int
    name: str
    game: str
    owner: str
    current: int | None = Field(description="The submission that plays for it. Null until one is ready.")
    retired: bool
    created_at: datetime


class BotList(Schema):
    items: list[BotOut]
    next: str | None


def own_bot(request: HttpRequest, id: int) -> Bot:
    bot = one(find_bots(), pk=id)
    if not caller(request).may_manage(bot.owner_id):
        raise HttpError(403, f"Bot {id} is not yours.")
    return bot


def describe(bot: Bot) -> Json:
    plain = {name: getattr(bot, name) for name in ("id", "name", "game", "retired", "created_at")}
    return plain | {"owner": bot.owner.username, "current": bot.current_id}


@router.get("me", auth=TOKEN, response=answers(MeOut))
def check_token(request: HttpRequest) -> Json:
    """Whose token this is. Your bots are at `bots?owner=` with this `username`."""
    user = caller(request)
    return {"username": user.username, "is_staff": user.is_staff, "challenges_left": challenges_left(user)}


@router.get("bots", response=answers(BotList))
def list_bots(
    request: HttpRequest,
    game: Slug | None = None,
    owner: Name | None = None,
    name: Name | None = None,
    cursor: Id | None = None,
) -> Json:
    """Newest first. Names match whole, in any letter case."""
    require_known(game)
    found, following = page_of(request, find_bots(game, owner, name), cursor)
    return {"items": [describe(bot) for bot in found], "next": following}


@router.get("bots/{id}", response=answers(BotOut))
def get_bot(request: HttpRequest, id: Id) -> Json:
    """Its versions are at `submissions?bot=`, and its matches at `matches?bot=`."""
    return describe(one(find_bots(), pk=id))


@router.post("bots/{id}/retire", auth=TOKEN, response=answers(BotOut))
def retire_bot(request: HttpRequest, id: Id) -> Json:
    """It leaves the ladders and is given no new matches."""
    set_retired(own_bot(request, id), True)
    return get_bot(request, id)


@router.post("bots/{id}/bring-back", auth=TOKEN, response=answers(BotOut))
def bring_back_bot(request: HttpRequest, id: Id) -> Json:
    """A retired bot plays again, with the rating it had."""
    set_retired(own_bot(request, id), False)
    return get_bot(request, id)
