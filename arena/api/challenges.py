from datetime import datetime
from typing import Literal

from django.http import HttpRequest
from ninja import Router, Schema, Status
from ninja.decorators import decorate_view
from ninja.errors import HttpError
from pydantic import Field

from arena.api.auth import TOKEN, caller
from arena.api.schemas import Id, answers, list_of, one, page_of
from arena.caching.serving import api_answer
from arena.matches.models import Match
from arena.trials.challenges import (
    MOST_DEALS,
    cancel_challenge,
    challenge,
    matches_of,
    showings,
    was_cancelled,
    with_matches,
)
from arena.trials.models import Challenge
from engines import Json

router = Router(tags=["challenges"])


class ChallengeIn(Schema):
    submission: Id = Field(description="A ready one of yours.")
    opponents: list[Id] = Field(
        max_length=20,
        description="A submission for each other seat: any bot's current one, or any ready one of yours.",
    )
    deals: int = Field(1, ge=1, le=MOST_DEALS, description="Each is played once from every seat.")


class ShowingOut(Schema):
    submission: int = Field(validation_alias="submission.pk")
    bot: str = Field(validation_alias="submission.bot.name")
    owner: str = Field(validation_alias="submission.owner.username")
    matches: int = Field(description="Those finished so far.")
    wins: float = Field(description="A shared first place splits the win.")
    faults: int
    mean_rank: float | None
    mean_score: float | None


class ChallengeOut(Schema):
    id: int
    status: Literal["playing", "finished"]
    cancelled: bool = Field(description="Whether it finished early, because it was cancelled.")
    game: str
    asker: str
    created_at: datetime
    matches: list[int]
    results: list[ShowingOut] = Field(description="The challenger's, then each opponent's.")


def describe(challenge: Challenge) -> Json:
    matches = matches_of(challenge)
    return {
        "id": challenge.pk,
        "status": "playing" if any(match.status in Match.OPEN for match in matches) else "finished",
        "cancelled": was_cancelled(matches),
        "game": matches[0].game,
        "asker": challenge.asker.username,
        "created_at": challenge.created_at,
        "matches": [match.pk for match in matches],
        "results": showings(matches),
    }


@router.post("challenges", auth=TOKEN, response=answers(ChallengeOut, 201))
def create_challenge(request: HttpRequest, wanted: ChallengeIn) -> Status[Json]:
    """Unrated matches against opponents of your choice. `me` says how many challenges you have left."""
    made = challenge(caller(request), wanted.submission, wanted.opponents, wanted.deals)
    return Status(201, get_challenge(request, made.pk))


@router.get("challenges", auth=TOKEN, response=list_of(ChallengeOut))
def list_challenges(request: HttpRequest, cursor: Id | None = None) -> Json:
    """Your own, newest first."""
    return page_of(request, with_matches(caller(request).challenges.all()), cursor, describe)


@router.get("challenges/{id}", response=answers(ChallengeOut))
@decorate_view(api_answer)
def get_challenge(request: HttpRequest, id: Id) -> Json:
    """Poll it until `status` is `finished`."""
    return describe(one(with_matches(Challenge.objects.all()), pk=id))


@router.post("challenges/{id}/cancel", auth=TOKEN, response=answers(ChallengeOut))
def cancel(request: HttpRequest, id: Id) -> Json:
    """Cancels the matches that have not ended. It is safe to repeat."""
    found = one(Challenge.objects.all(), pk=id)
    if not caller(request).may_manage(found.owner.pk):
        raise HttpError(403, "Only whoever made a challenge, its team or staff, may cancel it.")
    cancel_challenge(found)
    return get_challenge(request, id)
