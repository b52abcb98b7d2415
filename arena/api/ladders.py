from datetime import datetime
from typing import Literal

from django.http import HttpRequest
from ninja import Router, Schema, Status
from ninja.decorators import decorate_view
from pydantic import Field

from arena.api.auth import TOKEN, caller, owned
from arena.api.schemas import PAGE_SIZE, Id, Slug, answers, list_of, next_url, one, page_of
from arena.caching.serving import api_answer
from arena.ladders import entries
from arena.ladders.models import Ladder
from arena.ladders.queries import moderation_of
from arena.ladders.standings import standings
from arena.submissions.models import Bot
from engines import Json

router = Router(tags=["ladders"])


class LadderOut(Schema):
    slug: str
    title: str
    game: str
    players: int
    rules: int
    components: str
    clock: dict[str, int]
    phase: Literal["upcoming", "open", "closing", "finals", "finished"]
    resting: bool = Field(description="Every rating has settled, so it has nothing to play.")
    rebuilding: bool = Field(
        description="Its ratings are being worked out again, so do not rely on them yet."
    )
    largest_team: int | None = Field(description="The most members that a team may have, if there is a cap.")
    opens_at: datetime | None
    closes_at: datetime | None


class StandingOut(Schema):
    rank: int
    best_rank: int
    worst_rank: int
    close_to_next: bool = Field(description="It and the bot ranked just below are too close to call.")
    bot: str
    owner: str
    submission: int
    language: str
    rating: float = Field(description="The low end of its interval, by which bots are ranked.")
    mu: float
    sigma: float
    matches: int
    wins: float
    faults: int
    benched: str | None


class LadderWithStandings(LadderOut):
    standings: list[StandingOut]
    standings_next: str | None


class EarlierStandings(Schema):
    phase: str
    closes_at: datetime | None
    standings: list[StandingOut]


class ModerationOut(Schema):
    id: int
    at: datetime | None = Field(description="Null for what was done under release 0.1.0.")
    action: Literal["void", "restore", "disqualify", "reinstate", "unbench", "close", "reopen", "replay"]
    bot: str | None
    owner: str | None
    matches: str | None = Field(description="Their ids, such as `12, 40-75`.")
    reason: str
    earlier: EarlierStandings | None = Field(description="What reopening or replaying replaced.")


class EntryIn(Schema):
    bot: Id


class EntryOut(Schema):
    ladder: str
    bot: int


def describe(ladder: Ladder) -> Json:
    plain = (
        "slug",
        "title",
        "game",
        "rules",
        "resting",
        "rebuilding",
        "largest_team",
        "opens_at",
        "closes_at",
    )
    return {name: getattr(ladder, name) for name in plain} | {
        "players": ladder.seats,
        "components": ladder.components_id,
        "clock": ladder.clock.as_json(),
        "phase": ladder.phase.value,
    }


@router.get("ladders", response=list_of(LadderOut))
@decorate_view(api_answer)
def list_ladders(request: HttpRequest, cursor: Id | None = None) -> Json:
    return page_of(request, Ladder.objects.all(), cursor, describe)


@router.get("ladders/{slug}", response=answers(LadderWithStandings))
@decorate_view(api_answer)
def get_ladder(request: HttpRequest, slug: Slug, cursor: Id | None = None) -> Json:
    """With its first 100 standings, continued at `standings_next`."""
    ladder, start = one(Ladder, slug=slug), cursor or 0
    page = standings(ladder, start, PAGE_SIZE)
    return describe(ladder) | {
        "standings": [row.as_json() for row in page.rows],
        "standings_next": next_url(request, start + PAGE_SIZE if page.total > start + PAGE_SIZE else None),
    }


@router.get("ladders/{slug}/moderation", response=list_of(ModerationOut))
def list_moderation(request: HttpRequest, slug: Slug, cursor: Id | None = None) -> Json:
    """What staff did to the ladder, and why."""
    actions = moderation_of(one(Ladder, slug=slug)).defer(None)
    return page_of(request, actions, cursor, lambda action: action.as_json() | {"earlier": action.earlier})


@router.post("ladders/{slug}/entries", auth=TOKEN, response=answers(EntryOut, 201))
def enter_ladder(request: HttpRequest, slug: Slug, entry: EntryIn) -> Status[Json]:
    """Enter one of your bots. A game's default ladder takes every bot without this."""
    entries.enter(one(Ladder, slug=slug), owned(request, Bot, entry.bot))
    return Status(201, {"ladder": slug, "bot": entry.bot})


@router.delete("ladders/{slug}/entries/{bot}", auth=TOKEN, response=answers(None, 204))
def withdraw_from_ladder(request: HttpRequest, slug: Slug, bot: Id) -> Status[None]:
    entries.withdraw(one(Ladder, slug=slug), owned(request, Bot, bot), caller(request))
    return Status(204, None)
